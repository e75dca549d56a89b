import { quoted } from "../format";
import type { Entity, Hit, Holding, Ownership } from "../generated";
import { Icon } from "../Icon";
import { Card } from "./Card";

export function HitsCard({ query, hits }: { query: string; hits: Hit[] }) {
  const summary = hits.length > 0 ? `The closest matches for ${quoted(query)}.` : `Nothing is called ${quoted(query)}.`;
  return (
    <Card title="Knowledge graph" summary={summary}>
      <ul className="rows">
        {hits.map(({ entity, score }) => (
          <li key={entity.path}>
            <EntityLabel {...entity} />
            <span className="badge">{Math.round(score * 100)}% match</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function OwnershipCard({ summary, company, holdings }: Ownership) {
  return (
    <Card title={`Owners of ${company.name}`} summary={summary}>
      <Holdings holdings={holdings} />
    </Card>
  );
}

function Holdings({ holdings }: { holdings: Holding[] }) {
  if (holdings.length === 0) return null;
  return (
    <ul className="tree">
      {holdings.map(({ owner, share, owned_by }) => (
        <li key={owner.path}>
          <div className="holding">
            <EntityLabel {...owner} />
            <span className="figure">{share}%</span>
          </div>
          <Holdings holdings={owned_by} />
        </li>
      ))}
    </ul>
  );
}

function EntityLabel({ name, kind, path, facts }: Entity) {
  return (
    <>
      <span className={`avatar ${kind}`} role="img" aria-label={kind}>
        <Icon name={kind} />
      </span>
      <div className="label">
        <strong>{name}</strong>
        <small>{[...Object.values(facts), path].join(" · ")}</small>
      </div>
    </>
  );
}
