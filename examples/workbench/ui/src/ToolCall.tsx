// Where a reply meets its contract. No card sees data that has not been parsed.

import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { type Reply, readRows, resumeCall } from "./api";
import { CaseListCard, EscalatedCard } from "./cards/cases";
import { ChartCard } from "./cards/charts";
import { EscalationForm } from "./cards/EscalationForm";
import { FailureCard } from "./cards/FailureCard";
import { HitsCard, OwnershipCard } from "./cards/kg";
import { ToolErrorCard } from "./cards/ToolErrorCard";
import type { NewCallInput, routes } from "./generated";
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

type OutcomeProps = { call: NewCallInput; reply: Reply | undefined; onAnswer: (id: string, answer: unknown) => void };

function Outcome({ call: { name, args }, reply, onAnswer }: OutcomeProps) {
  if (!reply) return <p className="card running">Running…</p>;
  if (!reply.ok) return <FailureCard error={reply.error} />;
  const { data } = reply;
  if (data.status === "done" && isToolName(name)) return resultCard(name, args, data.result);
  if (data.status === "waiting" && isInterruptName(name)) {
    return interruptForm(name, data.payload, (answer) => onAnswer(data.id, answer));
  }
  return (
    <ToolErrorCard title="This page cannot show that" problems={[`It has no card for this reply from ${name}.`]} />
  );
}

type Props = { call: NewCallInput; reply: Reply | undefined; onReply: (reply: Reply) => void };

export function ToolCall({ call, reply, onReply }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [sending, setSending] = useState(false);
  // A failed answer or download is shown below the card, which stays, with what was typed in it.
  const [setback, setSetback] = useState<routes.Failure>();

  async function answer(id: string, value: unknown) {
    if (sending) return; // Disabling the form instead would drop the focus.
    setSetback(undefined);
    setSending(true);
    const next = await resumeCall(call.name, id, value);
    setSending(false);
    if (!next.ok) return setSetback(next.error);
    const hadFocus = box.current?.contains(document.activeElement);
    flushSync(() => onReply(next));
    if (hadFocus) box.current?.focus();
  }

  async function download(id: string) {
    setSetback(undefined);
    const rows = await readRows(call.name, id);
    if (rows.ok) saveCsv(call.name, rows.data);
    else setSetback(rows.error);
  }

  const hasData = reply?.ok && reply.data.status === "done" && isToolName(call.name) && tools[call.name].needsDataProxy;
  return (
    <div className="call" ref={box} tabIndex={-1} aria-busy={sending}>
      <p className="call-name">
        <Icon name="tool" />
        <code>{call.name}</code>
        {hasData && (
          <button type="button" onClick={() => download(reply.data.id)}>
            Download CSV
          </button>
        )}
      </p>
      <Outcome call={call} reply={reply} onAnswer={answer} />
      {setback && (
        <div className="setback" ref={bringIntoView}>
          <FailureCard error={setback} />
        </div>
      )}
    </div>
  );
}

function bringIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

function saveCsv(name: string, text: string) {
  const href = `data:text/csv;charset=utf-8,${encodeURIComponent(text)}`;
  Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
}
