export { default } from "./sidebar.window";
