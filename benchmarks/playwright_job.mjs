// The Django job as a plain Playwright script. The argument holds the settings, and each line of input a list of rows.

import { createInterface } from "node:readline";

import { chromium } from "playwright";

const { launch, viewport, url, password } = JSON.parse(process.argv[2]);
const browser = await chromium.launch(launch);
const page = await browser.newPage({ viewport });

await page.goto(url);
await page.getByLabel("Username:").fill("admin");
await page.getByLabel("Password:").fill(password);
await page.getByRole("button", { name: "Log in" }).click();
await page.getByRole("button", { name: "Log out" }).waitFor();
console.log("ready");

for await (const line of createInterface({ input: process.stdin })) {
  for (const { user, email } of JSON.parse(line)) {
    await page.goto(`${url}auth/user/?q=${user}`);
    await page.getByRole("link", { name: user, exact: true }).click();
    await page.getByLabel("Email address:").fill(email);
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByText("was changed successfully").waitFor();
  }
  console.log("done");
}
await browser.close();
