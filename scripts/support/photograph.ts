import { spawnSync } from "node:child_process";
import { Workbench } from "../../test/browser/support/workbench";
import { removeTemporaryFolders, TestRepo } from "../../test/support/repo";
import { createDemo, DEMO_TITLES } from "./demo";

const WINDOW = { width: 1480, height: 800 };
const NARROW = { width: 760, height: 1100 };
const WIDE = { width: 1480, height: 1100 };
const PATIENCE = 90_000;
const RESUMED_AT = /^Ln 21,/;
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

/**
 * Takes the README's pictures of the demo, and for a look after each change, the sidebar at its default width and the
 * preview, narrow and wide, in three themes. Gives their paths.
 */
export async function photographDemo(vsix: string) {
  const workbench = new Workbench();
  const paths: string[] = [];
  const take = async (path: string, part = ".monaco-workbench") => {
    await workbench.page.mouse.move(0, 0);
    await workbench.page.locator(part).screenshot({ path });
    paths.push(path);
  };
  try {
    useDesktopFonts();
    await workbench.open(vsix, { open: createDemo().root, settings: SETTINGS, scale: 1.5 });
    workbench.page.setDefaultTimeout(PATIENCE);
    await showPreview(workbench);
    for (const theme of ["high-contrast", "light", "dark"] as const) {
      await workbench.setTheme(theme);
      for (const [name, size] of Object.entries({ narrow: NARROW, wide: WIDE })) {
        await resize(workbench, size);
        await take(`out/screenshots/preview-${name}-${theme}.png`, ".part.editor");
      }
      await resize(workbench, WINDOW);
      await take(`out/screenshots/sidebar-${theme}.png`, ".part.sidebar");
    }
    await resumeBeside(workbench);
    for (const theme of ["light", "dark"] as const) {
      await workbench.setTheme(theme);
      await take(`docs/images/checkpoint-${theme}.png`);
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

async function showPreview(workbench: Workbench) {
  const { tree } = workbench;
  await resize(workbench, WINDOW);
  await tree.show();
  await tree.click(DEMO_TITLES.stale);
  await workbench.webview.getByText("What changed").waitFor();
  for (const row of [DEMO_TITLES.stale, /touch(?:es)? this work/]) await tree.expand(row);
  // A selected row shows its buttons in place of its words.
  await workbench.page.keyboard.press("Escape");
  await workbench.run("Notifications: Clear All Notifications");
}

async function resumeBeside(workbench: Workbench) {
  await workbench.webview.getByRole("button", { name: "Resume" }).click();
  await workbench.page.getByText(RESUMED_AT).waitFor();
  await workbench.tab(new RegExp(DEMO_TITLES.stale)).click();
  await workbench.run("View: Move Editor into Left Group");
  await workbench.webview.getByText("What changed").waitFor();
  await workbench.run("Notifications: Clear All Notifications");
}

/** The webview follows the window a moment later. */
async function resize({ page }: Workbench, size: typeof WINDOW) {
  await page.setViewportSize(size);
  await page.waitForTimeout(1000);
}
