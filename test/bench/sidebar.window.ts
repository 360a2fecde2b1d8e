import withWorkspace from "../editor/sidebar.window";

// VS Code's git extension shares the host, and its pauses would count as ours.
export default () => ({ ...withWorkspace(), settings: { "git.enabled": false } });
