import { Icon } from "../Icon";

export function ToolErrorCard({ title, problems }: { title: string; problems: string[] }) {
  return (
    <section className="card error" role="alert">
      <Icon name="alert" />
      <h3>{title}</h3>
      {problems.map((problem, index) => (
        <p key={index}>{problem}</p>
      ))}
    </section>
  );
}
