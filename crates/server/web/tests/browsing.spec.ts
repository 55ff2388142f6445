import { expect } from "@playwright/test";
import { names, test } from "./site";
import { box, PARTS, stl } from "./solids";

test("the grid draws every model, and its filters survive a reload", async ({ page, site }) => {
  await site.serve(PARTS);
  await page.goto(site.url);
  await expect(page.getByRole("heading", { name: "7 models" })).toBeVisible();
  for (const image of await page.locator(".tile img").all())
    await expect(image).toHaveJSProperty("naturalWidth", 320);

  await page.getByLabel("Search by name").pressSequentially("ROD");
  await expect(names(page)).toHaveText(["rod-1.stl", "rod-2.stl", "rod-3.stl"]);
  await page.getByLabel("max mm").fill("90");
  await page.keyboard.press("Enter");
  await expect(names(page)).toHaveText(["rod-2.stl", "rod-3.stl"]);
  await page.reload();
  await expect(names(page)).toHaveText(["rod-2.stl", "rod-3.stl"]);

  await page.getByLabel("Format").selectOption("obj");
  await page.getByRole("link", { name: "Clear the search" }).click();
  await page.getByLabel("Order").selectOption("size");
  await expect(names(page)).toHaveText([/rod-1/, /rod-2/, /rod-3/, /plate-1/, /plate-2/, /plate-3/, /cube/]);
});

test("a long grid holds only what is in sight, and keeps its place on the way back", async ({
  page,
  site,
}) => {
  const name = (number: number) => `${String(number).padStart(4, "0")}.stl`;
  await site.serve(
    Object.fromEntries(Array.from({ length: 1500 }, (_, number) => [name(number), PARTS["cube.stl"]])),
  );
  await page.goto(site.url);
  await expect(names(page).first()).toHaveText("0000.stl");
  await page.locator(".scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await expect(page.getByText("1499.stl")).toBeInViewport();
  expect(await names(page).count()).toBeLessThan(100);
  await page.getByText("1499.stl").click();
  await expect(page.getByRole("heading", { name: "1499.stl" })).toBeVisible();
  await page.goBack();
  await expect(page.locator(".scroller").getByText("1499.stl")).toBeInViewport();
});

test("the keys alone find and open a model", async ({ page, site }) => {
  await site.serve(PARTS);
  await page.goto(site.url);
  await expect(names(page)).toHaveCount(7);
  await page.keyboard.type("/plate");
  await expect(names(page)).toHaveCount(3);
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("heading", { name: "plate-2.stl" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("heading", { name: "3 models" })).toBeVisible();
});

test("new files appear in an open page, and skipped ones give their reasons", async ({ page, site }) => {
  await site.serve({});
  await page.goto(site.url);
  await expect(page.getByText("The library is empty")).toBeVisible();
  site.write({
    "new.stl": PARTS["cube.stl"],
    "arm.stl": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
  });
  await expect(names(page)).toHaveText(["new.stl"]);
  await page.getByRole("link", { name: "Skipped (1)" }).click();
  await expect(page.getByRole("listitem")).toHaveText(/arm\.stl.*Git LFS/);
  await site.stop();
  await expect(page.getByRole("alert")).toContainText("The server does not answer");
});

test("a file named like an HTML tag is shown as text in every view", async ({ page, site }) => {
  const tag = "<img src=x onerror=alert(1)>";
  const part = stl(box([3, 4, 5]));
  await site.serve({ [`${tag}/${tag}.stl`]: part, [`${tag}/${tag} copy.stl`]: part, [`${tag}.obj`]: "" });
  site.run(["label", "folders"]);
  for (const view of [
    "/",
    "/models/1",
    "/compare/1/2",
    "/duplicates",
    "/duplicates/cleanup",
    "/labels",
    "/skipped",
  ]) {
    await page.goto(site.at(view));
    await expect(page.locator("main bdi").getByText(tag).first()).toBeVisible();
    await expect(page.locator("img[onerror]")).toHaveCount(0);
  }
});

test("no view is wider than a phone, and the theme can be switched", async ({ page, site }) => {
  await site.serve({ ...PARTS, "cube copy.stl": PARTS["cube.stl"] });
  await page.setViewportSize({ width: 360, height: 700 });
  for (const view of [
    "/",
    "/models/1?explain=true",
    "/compare/1/2",
    "/duplicates",
    "/duplicates/cleanup",
    "/labels",
  ]) {
    await page.goto(site.at(view));
    await expect(page.locator(".tile").first()).toBeAttached();
    for (const part of ["html", "main"])
      await expect(page.locator(part)).toHaveJSProperty("scrollWidth", 360);
  }
  await page.getByLabel("Light or dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
