// No rule is written here. They are all in `Escalation`, in workbench/cases.py, and so are their messages.

import { type ChangeEvent, type ReactNode, type SubmitEvent, useId, useState } from "react";
import { euros } from "../format";
import { type Escalation, type EscalationRequest, EscalationSchema } from "../generated";
import { Card } from "./Card";

type Name = keyof Escalation;
type Props = { request: EscalationRequest; onSubmit: (answer: Escalation) => void };

export function EscalationForm({ request, onSubmit }: Props) {
  const id = useId();
  const [draft, setDraft] = useState<Escalation>({
    reason: "",
    review_from: request.suggested_from,
    review_until: request.suggested_until,
  });
  const [tried, setTried] = useState(false);
  const parsed = EscalationSchema.safeParse(draft);

  function problem(name: Name) {
    if (!tried && draft[name] === "") return undefined; // Too early to complain of a blank.
    return parsed.error?.issues.find(({ path }) => path[0] === name)?.message;
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    setTried(true);
    if (parsed.success) onSubmit(parsed.data);
    else document.getElementById(`${id}-${String(parsed.error.issues[0]?.path[0])}`)?.focus();
  }

  const control = (name: Name) => ({
    id: `${id}-${name}`,
    value: draft[name],
    "aria-invalid": problem(name) !== undefined,
    "aria-describedby": `${id}-${name}-problem`,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setDraft({ ...draft, [name]: target.value }),
  });

  const field = (name: Name, label: string, input: ReactNode) => (
    <div className={`field ${name}`}>
      <label htmlFor={`${id}-${name}`}>{label}</label>
      {input}
      <p id={`${id}-${name}-problem`} aria-live="polite">
        {problem(name)}
      </p>
    </div>
  );

  return (
    <Card
      title={`Send ${request.case.key} to the review board`}
      summary={`${request.case.title}, with ${euros(request.case.exposure)} at risk.`}
      badge={<span className="badge accent">Waiting for you</span>}
    >
      <form className="escalation" noValidate onSubmit={submit}>
        {field("reason", "Reason", <textarea rows={2} {...control("reason")} />)}
        {field("review_from", "Review from", <input type="date" {...control("review_from")} />)}
        {field("review_until", "Review until", <input type="date" {...control("review_until")} />)}
        <button className="primary">Escalate</button>
      </form>
    </Card>
  );
}
