import type { routes } from "../generated";
import { ToolErrorCard } from "./ToolErrorCard";

export function FailureCard({ error }: { error: routes.Failure }) {
  const [title, ...problems] = explain(error);
  return <ToolErrorCard title={title} problems={problems} />;
}

function explain(error: routes.Failure): [title: string, ...problems: string[]] {
  switch (error.kind) {
    case "http":
      if (error.declared === 403) {
        return ["This call was refused", ...error.body.violations.map(({ message }) => message)];
      }
      return [error.status === 404 ? "Not found" : "The backend failed", error.message];
    case "network":
      return ["The backend cannot be reached", "Check that it is still running, and try again."];
    case "abort":
      return ["The backend did not answer in time", "The call may still go through."];
    case "contract":
      return ["This page cannot read the reply", error.message];
    case "request":
      return ["This call was not sent", error.message];
  }
}
