import { type SubmitEvent, useEffect, useRef, useState } from "react";
import { type Reply, startCall } from "./api";
import { Icon } from "./Icon";
import { type Prompt, searchFor, suggestions } from "./prompts";
import { ToolCall } from "./ToolCall";

type Turn = Prompt & { key: string; reply?: Reply };

export function App() {
  const [turns, setTurns] = useState<Turn[]>([]);
  const latest = useRef<HTMLElement>(null);
  const lastTurn = turns.at(-1);

  useEffect(() => {
    latest.current?.scrollIntoView({ block: "start" });
  }, [lastTurn]);

  function settle(key: string, reply: Reply) {
    setTurns((turns) => turns.map((turn) => (turn.key === key ? { ...turn, reply } : turn)));
  }

  async function ask(prompt: Prompt) {
    const key = crypto.randomUUID();
    setTurns((turns) => [...turns, { ...prompt, key }]);
    settle(key, await startCall(prompt.call));
  }

  function search(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const query = String(new FormData(event.currentTarget).get("query")).trim();
    if (query) void ask(searchFor(query));
    event.currentTarget.reset();
  }

  return (
    <div className="app">
      <header className="brand">
        <span className="logo">
          <Icon name="logo" />
        </span>
        <h1>Workbench</h1>
        <p>
          <strong>There is no model here.</strong> Each prompt is one fixed call to a real tool, on made-up data.
        </p>
      </header>

      <nav className="prompts" aria-label="Suggested prompts">
        {Object.entries(suggestions).map(([heading, prompts]) => (
          <section key={heading}>
            <h2>{heading}</h2>
            {prompts.map((prompt) => (
              <button key={prompt.text} type="button" onClick={() => ask(prompt)}>
                {prompt.text}
                {prompt.breaks && <Icon name="alert" label="Breaks on purpose" />}
              </button>
            ))}
          </section>
        ))}
      </nav>

      <main className="transcript" tabIndex={0}>
        {turns.length === 0 && <Welcome />}
        <div role="log" aria-label="Conversation">
          {turns.map((turn) => (
            <article key={turn.key} ref={turn === lastTurn ? latest : null} aria-label={turn.text}>
              <h2 className="bubble">{turn.text}</h2>
              <ToolCall call={turn.call} reply={turn.reply} onReply={(reply) => settle(turn.key, reply)} />
            </article>
          ))}
        </div>
      </main>

      <form className="composer" role="search" onSubmit={search}>
        <input name="query" aria-label="Search the graph" placeholder="Search the graph by name" autoComplete="off" />
        <button className="primary" aria-label="Search">
          <Icon name="send" />
        </button>
      </form>
    </div>
  );
}

function Welcome() {
  return (
    <div className="welcome">
      <h2>Follow the money</h2>
      <p>
        Pick a prompt. Every card is drawn from a Python tool’s real result, once a schema that contractc generated has
        parsed it.
      </p>
    </div>
  );
}
