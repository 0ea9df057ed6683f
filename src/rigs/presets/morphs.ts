import { OTHER_SPELLINGS, VISEMES } from '../../core/visemes.js';
import { define, oneEach, spelt } from './define.js';

export const oculus = define(
  'oculus',
  { morphs: 1, sprites: 1 },
  VISEMES.map((viseme) => spelt(`viseme_${viseme}`, ...new Set([viseme, OTHER_SPELLINGS[viseme] ?? viseme]))),
  oneEach((viseme) => `viseme_${viseme}`),
  { maxTotal: 1 },
);

/** Of Azure's 22 visemes, as MakeHuman names them, the one for each of ours. */
const MICROSOFT =
  'sil_00 p_b_m_21 f_v_18 th_dh_17 d_t_n_19 k_g_ng_20 sh_ch_jh_zh_16 s_z_15 d_t_n_19 r_13 aa_02 ey_eh_uh_04 y_iy_ih_ix_06 ow_08 w_uw_07'.split(
    ' ',
  );

export const microsoft = define(
  'microsoft',
  { morphs: 1 },
  [...new Set(MICROSOFT)],
  oneEach((viseme) => MICROSOFT[VISEMES.indexOf(viseme)]),
  { maxTotal: 1 },
);

const sides = (name: string) => [`${name}Left`, `${name}Right`];
const both = (name: string, weight: number) => Object.fromEntries(sides(name).map((side) => [side, weight]));
const bareTeeth = (upper: number, lower: number) => ({
  ...both('mouthUpperUp', upper),
  ...both('mouthLowerDown', lower),
});

// mouthSmile is left to emotions. The gap follows `opening`: the lips draw back where the jaw gives too little of
// it, and mouthClose takes away where the jaw gives too much, which keeps the jaw low through the M of "mama".
export const arkit = define(
  'arkit',
  { morphs: 0.8 },
  [
    ...['jawOpen', 'mouthFunnel', 'mouthPucker', 'mouthRollLower', 'mouthRollUpper', 'mouthShrugUpper'],
    ...['mouthDimple', 'mouthStretch', 'mouthPress', 'mouthLowerDown', 'mouthUpperUp'].flatMap(sides),
    'tongueOut',
    { name: 'mouthClose', undoes: 'jawOpen' },
  ],
  {
    sil: {},
    PP: { mouthRollLower: 0.35, mouthRollUpper: 0.3, ...both('mouthPress', 0.45) },
    FF: { jawOpen: 0.06, mouthRollLower: 0.7, mouthShrugUpper: 0.25, ...both('mouthUpperUp', 0.3) },
    TH: { jawOpen: 0.2, tongueOut: 0.25, ...bareTeeth(0.2, 0.15) },
    DD: { jawOpen: 0.15, ...both('mouthStretch', 0.12), ...bareTeeth(0.18, 0.25) },
    kk: { jawOpen: 0.22, ...both('mouthStretch', 0.15), ...bareTeeth(0.1, 0.2) },
    CH: { jawOpen: 0.08, mouthFunnel: 0.55, mouthPucker: 0.2, ...bareTeeth(0.25, 0.25) },
    SS: { jawOpen: 0.04, ...both('mouthDimple', 0.15), ...both('mouthStretch', 0.2), ...bareTeeth(0.25, 0.4) },
    nn: { jawOpen: 0.16, ...both('mouthStretch', 0.08), ...bareTeeth(0.12, 0.18) },
    RR: { jawOpen: 0.13, mouthFunnel: 0.3, mouthPucker: 0.35, ...bareTeeth(0.1, 0.1) },
    aa: { jawOpen: 0.58, ...bareTeeth(0.12, 0.2) },
    E: { jawOpen: 0.33, ...both('mouthDimple', 0.12), ...both('mouthStretch', 0.28), ...bareTeeth(0.18, 0.3) },
    I: { jawOpen: 0.15, ...both('mouthDimple', 0.25), ...both('mouthStretch', 0.35), ...bareTeeth(0.2, 0.35) },
    O: { jawOpen: 0.36, mouthFunnel: 0.55, mouthPucker: 0.4 },
    U: { jawOpen: 0.12, mouthFunnel: 0.35, mouthPucker: 0.85 },
  },
  {
    articulators: {
      jaw: { jawOpen: 0.58, mouthClose: 0.48, ...bareTeeth(-0.6, -0.8) },
      opening: { mouthClose: -0.65, ...bareTeeth(0.68, 0.9), ...both('mouthStretch', 0.24) },
      contact: { mouthRollLower: 0.2, mouthRollUpper: 0.1, mouthFunnel: -0.5, ...both('mouthPress', 0.15) },
      rounding: { mouthFunnel: 0.25, mouthPucker: 0.95, ...bareTeeth(-0.35, -0.45), ...both('mouthStretch', -0.2) },
      spreading: { ...both('mouthDimple', 0.25), ...both('mouthStretch', 0.3) },
      bite: { mouthRollLower: 0.65, mouthShrugUpper: 0.15, ...both('mouthUpperUp', 0.15) },
      tongueOut: { tongueOut: 0.25 },
    },
  },
);

/** Character Creator 3 has these names without the prefix. */
const sinceVersion4 = (name: string) => spelt(`V_${name}`, name);

// These morphs shape the lips only; the jaw, a morph or a bone, carries the teeth.
export const characterCreator = define(
  'character-creator',
  { morphs: 0.95 },
  [
    ...['Open', 'Explosive', 'Dental_Lip', 'Tight_O', 'Tight', 'Wide', 'Affricate', 'Lip_Open'].map(sinceVersion4),
    ...['Tongue_up', 'Tongue_Raise', 'Tongue_Out'].map(sinceVersion4),
    'Jaw_Open',
  ],
  {
    sil: {},
    PP: { V_Explosive: 1 },
    FF: { V_Dental_Lip: 1 },
    TH: { V_Lip_Open: 0.6, V_Tongue_Out: 0.4, Jaw_Open: 0.15 },
    DD: { V_Lip_Open: 0.7, V_Tongue_up: 0.5, Jaw_Open: 0.1 },
    kk: { V_Lip_Open: 0.6, V_Tongue_Raise: 0.4, Jaw_Open: 0.16 },
    CH: { V_Affricate: 0.9, V_Tight: 0.15, Jaw_Open: 0.04 },
    SS: { V_Affricate: 0.4, V_Wide: 0.35, V_Lip_Open: 0.3 },
    nn: { V_Lip_Open: 0.55, V_Tongue_up: 0.6, Jaw_Open: 0.12 },
    RR: { V_Tight: 0.5, V_Lip_Open: 0.3, Jaw_Open: 0.1 },
    aa: { V_Open: 0.7, V_Lip_Open: 0.25, Jaw_Open: 0.45 },
    E: { V_Wide: 0.5, V_Open: 0.3, V_Lip_Open: 0.3, Jaw_Open: 0.25 },
    I: { V_Wide: 0.75, V_Lip_Open: 0.45, Jaw_Open: 0.1 },
    O: { V_Tight_O: 0.75, V_Open: 0.3, Jaw_Open: 0.3 },
    U: { V_Tight_O: 0.4, V_Tight: 0.65, Jaw_Open: 0.08 },
  },
);

export const characterCreatorDirect = define(
  'character-creator-direct',
  { morphs: 1 },
  ['B_M_P', 'F_V', 'Th', 'T_L_D_N', 'K_G_H_NG', 'Ch_J', 'S_Z', 'R', 'Ah', 'AE', 'EE', 'Oh', 'W_OO', 'Jaw_Open'],
  {
    sil: {},
    PP: { B_M_P: 1 },
    FF: { F_V: 1 },
    TH: { Th: 1, Jaw_Open: 0.1 },
    DD: { T_L_D_N: 1, Jaw_Open: 0.08 },
    kk: { K_G_H_NG: 1, Jaw_Open: 0.12 },
    CH: { Ch_J: 1 },
    SS: { S_Z: 1 },
    nn: { T_L_D_N: 0.9, Jaw_Open: 0.1 },
    RR: { R: 1, Jaw_Open: 0.08 },
    aa: { Ah: 1, Jaw_Open: 0.4 },
    E: { AE: 1, Jaw_Open: 0.22 },
    I: { EE: 1, Jaw_Open: 0.08 },
    O: { Oh: 1, Jaw_Open: 0.28 },
    U: { W_OO: 1, Jaw_Open: 0.06 },
  },
);

// Autodesk Character Generator, which made the VALID library. The lower teeth have morphs of their own.
// Its shapes are extremes (AE_AA is a yawn, AO_a is not round), so visemes are mixes of them.
export const characterGenerator = define(
  'character-generator',
  { morphs: 1 },
  [
    ...['AE_AA_h', 'AO_a_h', 'Ax_E_h', 'TD_I_h', 'UH_OO_h', 'UW_U_h', 'FV_h', 'S_h', 'SH_CH_h', 'KG_h'].map((name) =>
      spelt(name, `t_${name}`),
    ),
    'MPB_Up_h',
    spelt('MPB_Down_h', 't_MPB_h'),
    ...['Up_tg_h', 'OutMiddle_tg_h'],
  ],
  {
    sil: {},
    PP: { MPB_Up_h: 0.7, MPB_Down_h: 0.7 },
    FF: { FV_h: 1 },
    TH: { TD_I_h: 0.45, Ax_E_h: 0.35, OutMiddle_tg_h: 0.3 },
    DD: { TD_I_h: 0.6, Ax_E_h: 0.15, Up_tg_h: 0.4 },
    kk: { KG_h: 0.7, Ax_E_h: 0.15 },
    CH: { SH_CH_h: 1 },
    SS: { S_h: 0.6, TD_I_h: 0.35 },
    nn: { TD_I_h: 0.4, Ax_E_h: 0.3, Up_tg_h: 0.5 },
    RR: { UH_OO_h: 0.5, SH_CH_h: 0.3 },
    aa: { AO_a_h: 0.55, AE_AA_h: 0.22 },
    E: { Ax_E_h: 0.4, TD_I_h: 0.45, AO_a_h: 0.2 },
    I: { TD_I_h: 0.85, Ax_E_h: 0.1 },
    O: { UW_U_h: 0.65, AE_AA_h: 0.35 },
    U: { UW_U_h: 1 },
  },
);
