// The site makes data.js from `PICTURE.data`.
declare const data: { sets: Record<string, string[]>; spaces: Record<string, any>[] };
export default data;
