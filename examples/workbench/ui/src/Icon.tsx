const paths = {
  account: "M3 9l9-5 9 5H3zM6 12v5M12 12v5M18 12v5M4 20h16",
  alert: "M12 4l9 16H3l9-16zM12 10v4M12 17v.01",
  company: "M5 20V4h10v16M15 10h4v10M3 20h18M9 8h2M9 12h2M9 16h2",
  logo: "M4 7l4 11 4-8 4 8 4-11",
  person: "M12 4a4 4 0 110 8 4 4 0 010-8zM5 20c0-3 3-5 7-5s7 2 7 5",
  send: "M12 19V5M6 11l6-6 6 6",
  tool: "M5 7l5 5-5 5M13 17h6",
};

/** Without a label, it is decoration that a screen reader skips. */
export function Icon({ name, label }: { name: keyof typeof paths; label?: string }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" role="img" aria-label={label} aria-hidden={!label}>
      <path d={paths[name]} />
    </svg>
  );
}
