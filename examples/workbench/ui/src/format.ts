const exactEuros = new Intl.NumberFormat("en", { style: "currency", currency: "EUR" });
const roughEuros = new Intl.NumberFormat("en", { style: "currency", currency: "EUR", notation: "compact" });
const dayAndMonth = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** With its cents, since rounded rows would not add up to their total. A decimal arrives as a string. */
export const euros = (sum: number | string) => exactEuros.format(Number(sum));
export const shortEuros = (sum: number) => roughEuros.format(sum);

/** The day of an ISO date or datetime, as it is written, whatever the reader's zone. */
export const day = (iso: string) => dayAndMonth.format(new Date(iso.slice(0, 10)));

/** What the analyst typed, cut short if it would crowd out the answer. */
export const quoted = (text: string) => `“${text.replace(/^(.{60}).+/su, "$1…")}”`;
