import { spawnSync } from "node:child_process";
import { Workbench } from "../../test/browser/support/workbench";
import { removeTemporaryFolders, TestRepo } from "../../test/support/repo";
import { createDemo, DEMO_TITLES } from "./demo";

const WINDOW = { width: 1480, height: 800 };
const SIDEBAR_WIDTH = 420;
const RESUMED_AT = "Ln 19, Col 1";
const SETTINGS = {
  "breadcrumbs.enabled": false,
  "editor.fontFamily": "'JetBrains Mono', Menlo, Consolas, monospace",
  "editor.fontSize": 12,
  "editor.minimap.enabled": false,
  "editor.renderLineHighlight": "all",
  "git.blame.statusBarItem.enabled": false,
  "typescript.disableAutomaticTypeAcquisition": true,
};

// The workbench asks for the system's font, which on a bare Linux is far wider than any desktop's.
const FONTS = `<fontconfig>
  <alias binding="strong"><family>sans</family><prefer><family>Inter</family></prefer></alias>
  <alias binding="strong"><family>sans-serif</family><prefer><family>Inter</family></prefer></alias>
  <alias binding="strong"><family>system-ui</family><prefer><family>Inter</family></prefer></alias>
  <include>/etc/fonts/fonts.conf</include>
  <selectfont><rejectfont><glob>*/dejavu/*</glob></rejectfont></selectfont>
</fontconfig>`;

/** Takes the README's pictures: the demo's stale checkpoint, resumed, beside its preview. Gives their paths. */
export async function photographDemo(vsix: string) {
  const workbench = new Workbench();
  try {
    useDesktopFonts();
    await workbench.open(vsix, { open: createDemo().root, settings: SETTINGS, scale: 1.5 });
    await workbench.page.setViewportSize(WINDOW);
    await compose(workbench);
    const paths = [];
    for (const theme of ["light", "dark"] as const) {
      await workbench.setTheme(theme);
      await workbench.page.mouse.move(0, 0);
      paths.push(`docs/images/checkpoint-${theme}.png`);
      await workbench.page.screenshot({ path: paths.at(-1) });
    }
    return paths;
  } catch (error) {
    if (workbench.page) console.error(`The window at the failure: ${await workbench.screenshot("failed screenshots")}`);
    throw error;
  } finally {
    await workbench.close();
    removeTemporaryFolders();
  }
}

/** With DejaVu refused and no other font installed, the browser would crash. */
function useDesktopFonts() {
  if (process.platform !== "linux") return;
  if (spawnSync("fc-list", ["Inter"]).stdout?.length) {
    process.env.FONTCONFIG_FILE = new TestRepo().write({ "fonts.conf": FONTS }).path("fonts.conf");
  } else {
    console.error("The pictures will have the system's font. For the usual look, install Inter and JetBrains Mono.");
  }
}

async function compose(workbench: Workbench) {
  const { tree } = workbench;
  await tree.show();
  await widenSidebar(workbench);
  await tree.clickInlineAction(DEMO_TITLES.stale, /Resume/);
  await workbench.page.getByText(RESUMED_AT).waitFor();
  await tree.click(DEMO_TITLES.stale);
  await workbench.webview.getByText("Next step").first().waitFor();
  await workbench.tab(new RegExp(DEMO_TITLES.stale)).click();
  await workbench.run("View: Move Editor into Left Group");
  for (const row of [DEMO_TITLES.stale, /^3 commits/, DEMO_TITLES.fresh]) await tree.expand(row);
  await workbench.run("Notifications: Clear All Notifications");
}

async function widenSidebar({ page }: Workbench) {
  const { x, y, width, height } = await page
    .locator(".part.sidebar")
    .evaluate((part) => part.getBoundingClientRect().toJSON());
  await page.mouse.move(x + width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + SIDEBAR_WIDTH, y + height / 2, { steps: 4 });
  await page.mouse.up();
}
