// Controls whose state is in the address.

import type { ComponentChildren, VNode } from "preact";
import { whole } from "../format";
import { addressOf, changed, isOn, numberParameter, parameter, refine, type Changes } from "../state/address";

export type Option = [value: string, text: string];

export function Options({ options }: { options: Option[] }): VNode {
  return (
    <>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </>
  );
}

interface ChoiceProps {
  name: string;
  label: string;
  options: Option[];
  /** Groups of further options. */
  children?: ComponentChildren;
}

export function Choice({ name, label, options, children }: ChoiceProps): VNode {
  return (
    <select
      aria-label={label}
      value={parameter(name) ?? ""}
      onChange={(event) => refine({ [name]: event.currentTarget.value })}
    >
      <Options options={options} />
      {children}
    </select>
  );
}

export function Switch({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn(name)} onChange={() => refine({ [name]: !isOn(name) })} />
      <span>{children}</span>
    </label>
  );
}

interface TabsProps {
  label: string;
  links: [href: string, text: string][];
  /** The place of the tab that is open. */
  current: number;
  /** Whether what surrounds the tabs stays where it is. */
  stay?: boolean;
}

export function Tabs({ label, links, current, stay }: TabsProps): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {links.map(([href, text], at) => (
        <a
          key={at}
          href={href}
          data-stay={stay || undefined}
          aria-current={at === current ? "page" : undefined}
        >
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
        {whole(Math.min(offset + 1, total))} to {whole(Math.min(offset + limit, total))} of {whole(total)}
      </span>
      {offset + limit < total && <a href={changed({ offset: offset + limit })}>Next</a>}
    </nav>
  );
}

/** Links that save the whole result of a request. */
export function Save({ path, query }: { path: string; query: Changes }): VNode {
  return (
    <span class="buttons">
      <a download href={addressOf(path, { ...query, download: "html" })}>
        Save report
      </a>
      <a download href={addressOf(path, { ...query, download: "csv" })}>
        Save CSV
      </a>
    </span>
  );
}
