// What must hold in every view: for screen readers, keyboards, phones and odd names.

import { expect, type Page } from "@playwright/test";
import axe from "axe-core";
import { button, names, test, title, type Site } from "./site";
import { box, bracket, PARTS, stl } from "./solids";

const TAG = "<img src=x onerror=alert(1)>";

async function serveEverything(site: Site): Promise<string[]> {
  await site.serve({
    [`${TAG}/${TAG} first.stl`]: stl(bracket()),
    [`${TAG}/${TAG} first (1).stl`]: stl(bracket()),
    [`new/${TAG} second.stl`]: stl(bracket(), box([3, 3, 3], [12, 12, 5])),
    [`${TAG}.obj`]: "",
  });
  const body = JSON.stringify({ class: TAG });
  await fetch(await site.view("/api/models/{second}/label"), {
    method: "PUT",
    headers: { "Content-Type": "application/json" },
    body,
  });
  const views = [
    "/?words=img",
    "/models/{first}?explain=true",
    "/models/{first}/relatives",
    "/compare/{first}/{second}?show=sides",
    `/diff?${new URLSearchParams({ old: site.path(TAG), new: site.path("new") })}`,
    "/duplicates",
    "/duplicates/variants",
    "/duplicates/cleanup",
    "/labels",
    "/skipped",
  ];
  return Promise.all(views.map((view) => site.view(view)));
}

/** What axe finds to be serious or critical, or only those of some rules. */
async function faults(page: Page, rules?: string[]): Promise<string[]> {
  if (!(await page.evaluate("Boolean(window.axe)"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    (runOnly) => (window as unknown as { axe: typeof axe }).axe.run({ runOnly, resultTypes: ["violations"] }),
    rules,
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

test("every view passes axe, shows a name like a tag as text, and fits a phone in the dark", async ({
  page,
  site,
}) => {
  for (const view of await serveEverything(site)) {
    await page.setViewportSize({ width: 1100, height: 700 });
    await page.emulateMedia({ colorScheme: "light" });
    await page.goto(view);
    await expect(page.locator("main bdi").getByText(TAG.slice(0, 12)).first()).toBeVisible();
    await expect(page.locator(".waiting")).toHaveCount(0);
    await expect(page.locator("img[onerror]")).toHaveCount(0);
    expect(await faults(page), view).toEqual([]);

    await page.setViewportSize({ width: 360, height: 700 });
    await page.emulateMedia({ colorScheme: "dark" });
    for (const part of ["html", "main"])
      await expect(page.locator(part), view).toHaveJSProperty("scrollWidth", 360);
    expect(await faults(page, ["color-contrast", "scrollable-region-focusable"]), view).toEqual([]);
  }
  for (const key of ["?", "d"]) {
    await page.keyboard.press(key);
    await expect(page.getByRole("dialog")).toBeVisible();
    expect(await faults(page), key).toEqual([]);
    await page.keyboard.press("Escape");
  }
  await page.getByLabel("Light or dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
});

test("the keys alone find and open a model, choose a folder, clean up and draw", async ({ page, site }) => {
  await site.serve({ ...PARTS, "cube (1).stl": PARTS["cube.stl"] });
  async function tabTo(name: RegExp) {
    const focused = () => page.evaluate(() => (document.activeElement as HTMLElement).innerText);
    for (let presses = 0; presses === 0 || !name.test(await focused()); presses++) {
      expect(presses, String(name)).toBeLessThan(60);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  }
  await page.goto(site.url);
  await expect(names(page)).toHaveCount(7);
  await page.keyboard.type("/plate");
  await expect(names(page)).toHaveCount(3);
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(title(page)).toHaveText("plate-2.stl");
  await tabTo(/^Folder$/);
  await expect(button(page, /^rods/)).toBeVisible();
  await tabTo(/^rods/);
  await expect(names(page)).toHaveText([/rod/, /rod/, /rod/]);
  await expect(button(page, "Folder: models/rods")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(names(page)).toHaveCount(6);

  await tabTo(/^Duplicates$/);
  await tabTo(/^Clean up$/);
  await expect(page.locator(".group")).toBeVisible();
  for (const name of [/^Tick 1/, /^Move 1 file \(/, /^Move 1 file$/]) await tabTo(name);
  await expect(page.locator(".run")).toBeVisible();
  expect(site.files()).toEqual(["cube.stl"]);

  for (const key of ["d", "Tab", " ", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  await tabTo(/^Search$/);
  await expect(button(page, "Drop the picture")).toBeVisible();
});
