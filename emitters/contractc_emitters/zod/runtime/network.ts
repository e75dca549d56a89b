import { trim, utf8Length } from "./text";
import { formatted, uncompiled } from "./v4";

/** The URL that a text spells, if any. */
export function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

/** An absolute URL, kept as written. With `multiHost`, commas may separate several hosts. */
export function absoluteUrl(
  options: { schemes?: string[]; hostRequired?: boolean; multiHost?: boolean } = {},
) {
  const { schemes, hostRequired, multiHost } = options;
  const isValid = (text: string) => {
    const url = parseUrl(text);
    if (!url || (hostRequired && !url.hostname)) return false;
    return !schemes || schemes.includes(url.protocol.slice(0, -1));
  };
  const isWhole = (text: string) => {
    const [, start, authority = ""] = (multiHost && /^([^:]{1,64}:\/\/)([^/?#]*)/.exec(text)) || [];
    if (!authority.includes(",")) return isValid(text);
    return authority.split(",").every((host) => host !== "" && isValid(start + host));
  };
  return uncompiled(formatted("url", isWhole, { pattern: /^\s*[A-Za-z][A-Za-z\d+.-]*:/ }));
}

/** Whether a name can receive mail from the public internet. */
export function isMailDomain(name: string): boolean {
  if (/[^\p{L}\p{M}\p{N}.-]/u.test(name) || /(?:^|\.)(?:-|\p{M})|-(?:\.|$)/u.test(name)) {
    return false;
  }
  const ascii = parseUrl(`http://${name}`)?.hostname ?? "";
  const labels = ascii.split(".");
  return (
    labels.length > 1 &&
    labels.every((label) => /^(?!(?!xn)..--)[a-z\d-]{1,63}$/.test(label)) &&
    /[a-z]$/.test(ascii) &&
    !/\.(?:arpa|invalid|local|localhost|onion|test)$/.test(ascii)
  );
}

/** An email address. Unlike `z.email()`, it may be international, and must be on a public domain. */
export function emailAddress() {
  const isValid = (text: string) => {
    const address = trim(text);
    if (/[\r\n]/.test(text) || utf8Length(address) > 254) return false;
    const [mailbox = "", domain = "", ...more] = address.split("@");
    return (
      more.length === 0 &&
      !/^\p{M}|[\p{C}\p{Z}"(),:;<>[\\\]]/u.test(mailbox) &&
      !mailbox.split(".").includes("") &&
      isMailDomain(domain)
    );
  };
  return formatted("email", isValid, { pattern: /^[^@]+@[^@]+\.[^@]+$/ });
}

/** The 32 bits of an IPv4 address as a string of 0 and 1; empty for any other text. */
export function ipv4Bits(text: string): string {
  if (!/^(?:(?:25[0-5]|(?:2[0-4]|1\d|[1-9])?\d)\.){4}$/.test(`${text}.`)) return "";
  return text.replace(/(\d+)\.?/g, (_, octet) => Number(octet).toString(2).padStart(8, "0"));
}

/** The 128 bits of an IPv6 address, which may name a zone; empty for any other text. */
export function ipv6Bits(text: string): string {
  const address = /^([\da-f:.]{2,45})(?:%[^%/]+)?$/i.exec(text)?.[1];
  const host = address && parseUrl(`http://[${address}]`)?.hostname.slice(1, -1);
  if (!host) return "";
  const [head = "", tail = ""] = host
    .split("::")
    .map((half) =>
      half.replace(/(\w+):?/g, (_, group) => parseInt(group, 16).toString(2).padStart(16, "0")),
    );
  return head + tail.padStart(128 - head.length, "0");
}

/** The bits of an address of one IP version, or of either; empty for any other text. */
export function ipBits(text: string, version?: 4 | 6): string {
  return (version !== 6 && ipv4Bits(text)) || (version !== 4 && ipv6Bits(text)) || "";
}

/** The bits after the prefix in `address/prefix`, or undefined if it is malformed. */
export function hostBits(text: string, version?: 4 | 6): string | undefined {
  const [address = "", prefix, ...more] = text.split("/");
  const bits = ipBits(address, version);
  if (!bits || more.length > 0) return undefined;
  if (prefix === undefined) return "";
  // IPv4 also takes a net mask or a host mask in place of the length.
  const mask = bits.length === 32 ? /^(?=.)(?:(1*)0*|(0*)1*)$/.exec(ipv4Bits(prefix)) : null;
  const length = /^\d+$/.test(prefix) ? Number(prefix) : (mask?.[1] ?? mask?.[2])?.length;
  return length !== undefined && length <= bits.length ? bits.slice(length) : undefined;
}

/** An IP address. */
export function ipAddress(version?: 4 | 6) {
  return formatted("IP address", (text) => ipBits(text, version) !== "");
}

/** An IP address with an optional prefix length. */
export function ipInterface(version?: 4 | 6) {
  return formatted("IP interface", (text) => hostBits(text, version) !== undefined);
}

/** An IP network, such as "192.0.2.0/24". No bit after the prefix may be set. */
export function ipNetwork(version?: 4 | 6) {
  return formatted("IP network", (text) => hostBits(text, version)?.includes("1") === false);
}
