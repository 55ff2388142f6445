import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import type { Schemas } from "../src/api";
import { button, link, test, title } from "./site";
import { box, BRICK, stl, zip } from "./solids";

/** As many pairs of a file and its stray copy. */
function strays(count: number): Record<string, string> {
  const files = Array.from({ length: count }, (_, at) =>
    [`p${at}.stl`, `p${at} (1).stl`].map((name) => [name, stl(box([10, 20, 30 + at]))] as const),
  );
  return Object.fromEntries(files.flat());
}

function tick(page: Page, name: string): Locator {
  return page.locator("label", { has: page.getByText(name, { exact: true }) }).getByRole("checkbox");
}

async function moveTicked(page: Page): Promise<void> {
  await button(page, /^Move .*…$/).click();
  await button(page.getByRole("dialog"), /^Move/).click();
}

/** A double click whose second half comes once the first has had its effect. */
async function slowDoubleClick(target: Locator, effect: () => Promise<void>): Promise<void> {
  const { mouse } = target.page();
  await target.click();
  await effect();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

test("a double click marks one pair, which leaves its group until that is undone", async ({ page, site }) => {
  await site.serve(strays(3));
  await page.goto(site.at("/duplicates"));
  const groups = page.locator(".group");
  await slowDoubleClick(button(page, "Not a duplicate").first(), () => expect(groups).toHaveCount(2));
  await page.keyboard.press("u");
  await expect(page.getByRole("status")).toContainText("Undone");
  await expect(groups).toHaveCount(3);
  expect(await site.get("/api/distinct")).toEqual([]);
});

test("the way back returns to the same place among the copies, and archives waste nothing", async ({
  page,
  site,
}) => {
  await site.serve({ ...strays(12), "kit.zip": zip({ "p0.stl": BRICK }) });
  await page.goto(site.at("/duplicates"));
  await link(page.locator(".group").last(), "Compare").last().click();
  await expect(title(page)).toHaveText("Identical");
  await page.goBack();
  await expect(page.locator(".group").last()).toBeInViewport();
  const { wasted_bytes } = await site.get<Schemas["Duplicates"]>("/api/duplicates");
  expect(wasted_bytes).toBe(12 * BRICK.length);
});

test("a clean-up keeps the user's choices, ticks nothing new, and moves what it confirmed", async ({
  page,
  site,
}) => {
  await site.serve({ ...strays(1), "p0 (2).stl": BRICK, "p0 (3).stl": BRICK, "p0 (4).stl": BRICK });
  await page.goto(site.at("/duplicates/cleanup"));
  await expect(button(page, "Nothing is ticked")).toBeDisabled();
  await button(page, "Tick 4 suggested").click();
  await expect(tick(page, "p0.stl")).toBeDisabled();
  await tick(page, "p0 (2).stl").uncheck();
  const row = page.getByRole("listitem").filter({ hasText: "p0 (1).stl" });
  await expect(row).toContainText(/KiB.*The same bytes as p0.stl beside it/);

  await link(row, "Compare").click();
  await expect(title(page)).toHaveText("Identical");
  await page.goBack();
  await page.getByLabel("Copies with other names").check();
  await link(page, /^Copies$/).click();
  await link(page, "Clean up").click();
  await page.reload();
  await expect(page.getByLabel("Copies with other names")).toBeChecked();
  site.rename("p0 (3).stl", "p0 copy.stl");
  await expect(tick(page, "p0 copy.stl")).toBeChecked();
  site.write({ "p0 (5).stl": BRICK });
  await expect(tick(page, "p0 (5).stl")).not.toBeChecked();
  await expect(tick(page, "p0 (2).stl")).not.toBeChecked();

  await button(page, /^Move 3 files/).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("listitem")).toHaveText([/^p0 \(1\)/, /^p0 \(4\)/, /^p0 copy/]);
  site.rename("p0 (1).stl", "p0 (9).stl");
  rmSync(site.path("p0 (4).stl"));
  await expect(page.locator(".group")).not.toContainText("p0 (4).stl");
  await button(dialog, "Move 3 files").click();
  await expect(page.getByRole("alert")).toContainText(
    "Moved 2 files to quarantine. 1 file could not be moved.",
  );
  expect(site.files()).toEqual(["p0 (2).stl", "p0 (5).stl", "p0.stl"]);
});

test("runs show their date and files, and a double click puts back only one", async ({ page, site }) => {
  await site.serve(strays(2));
  await page.goto(site.at("/duplicates/cleanup"));
  const runs = page.locator(".run");
  for (const run of [0, 1]) {
    await tick(page, `p${run} (1).stl`).check();
    await moveTicked(page);
    await expect(runs).toHaveCount(run + 1);
  }
  await runs.last().locator("summary").click();
  await expect(runs.last()).toContainText(new RegExp(`${new Date().getFullYear()}.*models/p0 \\(1\\).stl`));
  await slowDoubleClick(button(runs.first(), "Put back"), async () => {
    await expect(runs).toHaveCount(1);
    await expect(button(runs, "Put back")).toBeEnabled();
  });
  await expect(tick(page, "p1 (1).stl")).not.toBeChecked();
  await expect(button(runs, "Put back")).toBeEnabled();
  expect(site.files()).toEqual(["p0.stl", "p1 (1).stl", "p1.stl"]);
});

test("options reach further copies, folders are protected or preferred, and a link can stay", async ({
  page,
  site,
}) => {
  await site.serve({ "a/left.stl": BRICK, "b/right.stl": BRICK, "c/safe.stl": BRICK });
  await page.goto(site.at("/duplicates/cleanup"));
  await page.getByText("2 files left alone").click();
  await expect(page.locator(".reasons li").first()).toContainText("tick “Copies in other folders”");
  await page.getByLabel("Copies in other folders").check();
  await page.getByLabel("Leave a link").check();
  for (const [name, folder] of [
    ["Keep the copy in", /^b/],
    ["Move nothing out of", /^c/],
  ] as const) {
    await button(page.getByRole("group", { name }), "Add a folder").click();
    await button(page.getByRole("dialog"), folder).click();
  }
  await expect(page.locator(".group li")).toHaveText([/^right/, /^left/]);
  await button(page, "Tick 1 suggested").click();
  await moveTicked(page);
  await expect(page.locator(".run")).toContainText("models/a/left.stl");
  expect(readFileSync(site.path("a/left.stl"), "utf8")).toBe(BRICK);
});

test("the API takes folders to look in and to protect, each more than once", async ({ request, site }) => {
  await site.serve({ "a.stl": BRICK, "b.stl": BRICK, "c.stl": BRICK });
  const ask = async (address: string, name: string) => {
    const query = new URLSearchParams(["b.stl", "c.stl"].map((file) => [name, join(site.folder, file)]));
    return (await request.get(site.at(`${address}&${query.toString()}`))).json() as Promise<unknown>;
  };
  expect(await ask("/api/duplicates?kind=copies", "folder")).toMatchObject({
    groups: [{ members: [{ model: { name: "b.stl" } }, { model: { name: "c.stl" } }] }],
  });
  expect(await ask("/api/cleanup/plan?any_name=true", "protect")).toMatchObject({
    groups: [{ move: [{ name: "a.stl" }] }],
  });
});
