// Controls whose state is in the address.

import type { ComponentChildren, VNode } from "preact";
import { changed, go, numberParameter, parameter } from "./address";

export function Choice({
  name,
  label,
  options,
}: {
  name: string;
  label: string;
  options: [value: string, text: string][];
}): VNode {
  return (
    <select
      aria-label={label}
      value={parameter(name) ?? ""}
      onChange={(event) => go(changed({ [name]: event.currentTarget.value }), { replace: true })}
    >
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function isOn(name: string): boolean {
  return parameter(name) === "true";
}

export function Switch({ name, children }: { name: string; children: ComponentChildren }): VNode {
  const flip = () => go(changed({ [name]: !isOn(name), offset: null }), { replace: true });
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn(name)} onChange={flip} />
      <span>{children}</span>
    </label>
  );
}

export function Tabs({
  label,
  links,
  current = location.pathname,
}: {
  label: string;
  links: [href: string, text: string][];
  current?: string;
}): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {links.map(([href, text]) => (
        <a key={href} href={href} aria-current={href === current ? "page" : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

/** The part of a long list that the address asks for. */
export function paging(limit: number): { offset: number; limit: number } {
  return { offset: numberParameter("offset") ?? 0, limit };
}

export function Pager({ total, limit }: { total: number; limit: number }): VNode | null {
  const { offset } = paging(limit);
  if (offset === 0 && total <= limit) return null;
  return (
    <nav class="pager" aria-label="Pages">
      {offset > 0 && <a href={changed({ offset: Math.max(0, offset - limit) })}>Previous</a>}
      <span>
        {Math.min(offset + 1, total)} to {Math.min(offset + limit, total)} of {total}
      </span>
      {offset + limit < total && <a href={changed({ offset: offset + limit })}>Next</a>}
    </nav>
  );
}
