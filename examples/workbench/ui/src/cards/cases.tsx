import { day, euros } from "../format";
import type { Case, CaseList, Escalated } from "../generated";
import { Card } from "./Card";

export function CaseListCard({ summary, page }: CaseList) {
  return (
    <Card title="Cases" summary={summary}>
      <ul className="rows">
        {page.items.map((item) => (
          <CaseRow key={item.key} item={item} />
        ))}
      </ul>
    </Card>
  );
}

function CaseRow({ item }: { item: Case }) {
  return (
    <li>
      <div className="label">
        <strong>{item.title}</strong>
        <small>
          {item.key} · opened {day(item.opened_at)} · {item.team ?? "Unassigned"}
        </small>
      </div>
      <span className={`badge ${item.severity}`}>{item.severity}</span>
      <span className="figure">{euros(item.exposure)}</span>
    </li>
  );
}

export function EscalatedCard({ summary, case: item, escalation }: Escalated) {
  return (
    <Card title={item.title} summary={summary} badge={<span className="badge good">{item.status}</span>}>
      <dl className="facts">
        <dt>Reason</dt>
        <dd>{escalation.reason}</dd>
        <dt>Review</dt>
        <dd>
          {day(escalation.review_from)} to {day(escalation.review_until)}
        </dd>
      </dl>
    </Card>
  );
}
