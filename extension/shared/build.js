// `bbridge extension` writes a digest of the other files here.
export const BUILD = "source";
