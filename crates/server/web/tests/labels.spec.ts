import { expect } from "@playwright/test";
import { button, link, names, test, title } from "./site";
import { BRICK, PARTS } from "./solids";

test("a label goes to the model in hand, whatever arrives or is skipped, and each can be undone", async ({
  page,
  site,
}) => {
  await site.serve(PARTS);
  await page.goto(site.at("/labels"));
  await expect(title(page)).toHaveText("cube.stl");
  await page.keyboard.type("lblo");
  site.write({ "a new one.stl": BRICK });
  await expect(page.getByText("8 models to label")).toBeVisible();
  await page.keyboard.type("ck\n");
  await expect(title(page)).toHaveText("plate-1.stl");

  const suggestion = button(page.getByRole("group", { name: "Suggested classes" }), "1 block");
  await expect(suggestion).toBeVisible();
  await page.keyboard.press("1");
  await expect(title(page)).toHaveText("plate-2.stl");
  await expect(suggestion).toBeVisible();
  // The next model and its suggestions are held back, so that the keys come before them.
  await page.route(/api\/models\/\d+(\/suggestions)?$/, () => undefined);
  const nextList = page.waitForResponse(new RegExp(`after=${(await site.model("plate-3")).id}&`));
  await page.keyboard.type("n1");
  await expect(title(page)).toHaveText("plate-3.stl");
  await nextList;
  await page.unrouteAll();
  await page.keyboard.type("lplate\n");
  await expect
    .poll(() => site.labels())
    .toEqual({ "cube.stl": "block", "plate-1.stl": "block", "plate-3.stl": "plate" });

  await page.keyboard.type("uu");
  await expect(title(page)).toHaveText("plate-1.stl");
  expect(await site.labels()).toEqual({ "cube.stl": "block" });
  await link(page, "block 1").click();
  await expect(names(page)).toHaveText(["cube.stl"]);
});

test("on a phone, the notice of a label covers nothing, and a double tap labels one model", async ({
  page,
  site,
}) => {
  await site.serve(PARTS);
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto(site.at("/labels"));
  await page.getByLabel("Class", { exact: true }).fill("block");
  await button(page, /^Label$/).click();
  await button(page, "1 block").dblclick({ delay: 150 });
  await expect(page.locator(".notice")).toContainText("Labelled plate-1.stl");
  await expect(title(page)).toHaveText("plate-2.stl");
  const [main, notice] = [
    await page.locator("main").boundingBox(),
    await page.locator(".notice").boundingBox(),
  ];
  expect(main!.y + main!.height).toBeLessThanOrEqual(notice!.y);
  expect(await site.labels()).toEqual({ "cube.stl": "block", "plate-1.stl": "block" });
});
