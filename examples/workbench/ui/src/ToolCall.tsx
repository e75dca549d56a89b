// Where a reply meets its contract. No card sees data that has not been parsed.

import { type ReactNode, useState } from "react";
import { type Call, type Reply, type Setback, dataAddress, isSetback, resumeCall } from "./api";
import { CaseListCard, EscalatedCard } from "./cards/cases";
import { ChartCard } from "./cards/charts";
import { EscalationForm } from "./cards/EscalationForm";
import { HitsCard, OwnershipCard } from "./cards/kg";
import { ToolErrorCard } from "./cards/ToolErrorCard";
import { isInterruptName, isToolName, parseToolArgs, parseToolInterrupt, parseToolResult, tools } from "./generated";
import { Icon } from "./Icon";

// Add a tool to the backend, and tsc fails here until it has a card.
const cards: tools.Renderers<ReactNode> = {
  "cases.escalate": ({ result }) => <EscalatedCard {...result} />,
  "cases.search": ({ result }) => <CaseListCard {...result} />,
  "charts.exposure": ({ result }) => <ChartCard {...result} />,
  "charts.payments": ({ result }) => <ChartCard {...result} />,
  "kg.ownership": ({ result }) => <OwnershipCard {...result} />,
  "kg.search": ({ args, result }) => <HitsCard query={args.query} hits={result.result} />,
};

const forms: tools.InterruptRenderers<ReactNode> = {
  "cases.escalate": ({ payload, resume }) => <EscalationForm request={payload} onSubmit={resume} />,
};

function resultCard<N extends tools.Name>(name: N, rawArgs: unknown, rawResult: unknown) {
  const args = parseToolArgs(name, rawArgs);
  const result = parseToolResult(name, rawResult);
  if (!args.success) return <ToolErrorCard title="These arguments break the contract" problems={[args.summary]} />;
  if (!result.success) return <ToolErrorCard title="This result breaks the contract" problems={[result.summary]} />;
  return cards[name]?.({ args: args.data, result: result.data });
}

function interruptForm<N extends tools.InterruptName>(name: N, raw: unknown, resume: (answer: unknown) => void) {
  const payload = parseToolInterrupt(name, raw);
  if (!payload.success) return <ToolErrorCard title="This request breaks the contract" problems={[payload.summary]} />;
  return forms[name]?.({ payload: payload.data, resume });
}

type Props = { call: Call; reply: Reply | undefined; onReply: (reply: Reply) => void };

function Outcome({ call: { name, args }, reply, onReply }: Props) {
  if (!reply) return <p className="card running">Running…</p>;
  if (isSetback(reply)) return <SetbackCard setback={reply} />;
  if (reply.status === "done" && isToolName(name)) return resultCard(name, args, reply.result);
  if (reply.status === "waiting" && isInterruptName(name)) {
    return <Waiting name={name} id={reply.id} payload={reply.payload} onReply={onReply} />;
  }
  return (
    <ToolErrorCard title="This page cannot show that" problems={[`It has no card for this reply from ${name}.`]} />
  );
}

type WaitingProps = { name: tools.InterruptName; id: string; payload: unknown; onReply: Props["onReply"] };

/** If an answer does not get through, the form stays, with what was typed in it. */
function Waiting({ name, id, payload, onReply }: WaitingProps) {
  const [sending, setSending] = useState(false);
  const [setback, setSetback] = useState<Setback>();

  async function resume(answer: unknown) {
    setSending(true);
    const reply = await resumeCall(id, answer);
    setSending(false);
    if (isSetback(reply)) setSetback(reply);
    else onReply(reply);
  }

  return (
    <fieldset className="waiting" disabled={sending}>
      {interruptForm(name, payload, resume)}
      {setback && <SetbackCard setback={setback} />}
    </fieldset>
  );
}

function SetbackCard({ setback }: { setback: Setback }) {
  if (setback.status === "failed") return <ToolErrorCard title="The backend failed" problems={[setback.message]} />;
  return <ToolErrorCard title="This call was refused" problems={setback.violations.map(({ message }) => message)} />;
}

export function ToolCall(props: Props) {
  const { call, reply } = props;
  const hasData = reply?.status === "done" && isToolName(call.name) && tools[call.name].needsDataProxy;
  return (
    <div className="call">
      <p className="call-name">
        <Icon name="tool" />
        <code>{call.name}</code>
        {hasData && (
          <a href={dataAddress(reply.id)} download>
            Download CSV
          </a>
        )}
      </p>
      <Outcome {...props} />
    </div>
  );
}
