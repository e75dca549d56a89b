import type { ReactNode } from "react";

type Props = { title: string; summary: string; badge?: ReactNode; children?: ReactNode };

export function Card({ title, summary, badge, children }: Props) {
  return (
    <section className="card">
      <header>
        <h3>{title}</h3>
        <p>{summary}</p>
        {badge}
      </header>
      {children}
    </section>
  );
}
