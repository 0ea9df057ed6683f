/**
 * Entry i lists the phones of `VISEMES[i]`, the most typical first, and then come the schwas and the Ls.
 * A diphthong is listed under its first half.
 */
export const ARPABET_GROUPS: readonly string[] = /* @__PURE__ */ (
  'SIL SP PAU H# EPI|P B M EM|F V|TH DH|T D DX|K G|CH SH JH ZH|S Z|N NG EN NX ENG|R ER AXR|AA AE AY AW|' +
  'EH EY IH IX|IY Y|OW AO OY|UW W WH UH UX|AH AX|L EL'
).split('|');
