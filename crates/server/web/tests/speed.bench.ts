// Figures for bench/serve.py, which names the address and reads the lines that these print.

import { expect, test } from "@playwright/test";

const url = process.env.AKIN3D_BENCH_URL!;

test("viewer", async ({ page }) => {
  // The browser's graphics process starts with its first context.
  await page.evaluate(() => void document.createElement("canvas").getContext("webgl2"));
  await page.goto(url);
  await page.waitForSelector(".viewer[aria-busy=false] .controls");
  const milliseconds = await page.evaluate(async () => {
    // Reading a pixel waits until the frame has really been drawn.
    const context = document.querySelector("canvas")!.getContext("webgl2")!;
    context.readPixels(0, 0, 1, 1, context.RGBA, context.UNSIGNED_BYTE, new Uint8Array(4));
    await new Promise(requestAnimationFrame);
    return performance.now();
  });
  console.log(`figure ${milliseconds / 1000}`);
});

test("grid", async ({ page }) => {
  await page.goto(url);
  await expect(page.locator(".tile").first()).toBeVisible();
  expect(await page.locator(".sheet").evaluate((sheet) => sheet.clientHeight)).toBeGreaterThan(1e6);
  const framesPerSecond = await page.locator(".scroller").evaluate(async (scroller) => {
    const [frames, start] = [300, performance.now()];
    for (let frame = 0; frame < frames; frame++) {
      if (frame % 100 === 0) scroller.scrollTop = (scroller.scrollHeight * (frame + 90)) / frames;
      scroller.scrollTop += 20;
      await new Promise(requestAnimationFrame);
    }
    return (1000 * frames) / (performance.now() - start);
  });
  console.log(`figure ${framesPerSecond}`);
});
