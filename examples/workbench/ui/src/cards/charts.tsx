import { day, euros, shortEuros } from "../format";
import type { BarChart, ChartResult, LineChart } from "../generated";
import { Card } from "./Card";

export function ChartCard({ title, summary, chart }: ChartResult) {
  return (
    <Card title={title} summary={summary}>
      {chart.kind === "bar" ? <Bars {...chart} /> : <Line {...chart} />}
    </Card>
  );
}

function Bars({ bars }: BarChart) {
  const longest = Math.max(1, ...bars.map(({ value }) => value));
  return (
    <ul className="bars">
      {bars.map(({ label, value }) => (
        <li key={label}>
          <span>{label}</span>
          <span className="bar" style={{ width: `${(100 * value) / longest}%` }} />
          <span className="figure">{euros(value)}</span>
        </li>
      ))}
    </ul>
  );
}

// The plot stretches to any width. Its labels are HTML, so that they keep their size.
function Line({ points }: LineChart) {
  const peak = Math.max(1, ...points.map(([, value]) => value));
  const unit = 10 ** Math.floor(Math.log10(peak));
  const top = Math.ceil(peak / unit) * unit;
  const line = points.map(([, value], index) => `${(100 * index) / (points.length - 1)},${100 - (100 * value) / top}`);
  const description = points.map(([date, value]) => `${day(date)}: ${euros(value)}`).join("; ");
  return (
    <div className="plot" role="img" aria-label={description}>
      <div className="sums">
        {[top, top / 2, 0].map((sum) => (
          <span key={sum}>{shortEuros(sum)}</span>
        ))}
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <path className="grid" d="M0 0h100M0 50h100M0 100h100" />
        <polygon points={`0,100 ${line.join(" ")} 100,100`} />
        <polyline points={line.join(" ")} />
      </svg>
      <div className="days">
        {[points[0], points.at(-1)].map((point, index) => (
          <span key={index}>{point && day(point[0])}</span>
        ))}
      </div>
    </div>
  );
}
