export { briefingJson, checkpointJson } from "./json";
