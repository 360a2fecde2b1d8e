export { default } from "../editor/sidebar.window";
