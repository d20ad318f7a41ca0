/** The languages of XTREME-S's corpora, by the codes that each corpus uses. */
const words = (text: string) => text.split(' ');

const FLEURS_GROUPS: Record<string, string[]> = {
  'Western Europe': words(
    'ast_es bs_ba ca_es cy_gb da_dk de_de el_gr en_us es_419 fi_fi fr_fr ga_ie gl_es hr_hr hu_hu is_is it_it kea_cv lb_lu mt_mt nb_no nl_nl oc_fr pt_br sv_se',
  ),
  'Eastern Europe': words(
    'be_by bg_bg cs_cz et_ee hy_am ka_ge lt_lt lv_lv mk_mk pl_pl ro_ro ru_ru sk_sk sl_si sr_rs uk_ua',
  ),
  'Central Asia, Middle East, North Africa': words(
    'ar_eg az_az ckb_iq fa_ir he_il kk_kz ky_kg mn_mn ps_af tg_tj tr_tr uz_uz',
  ),
  'Sub-Saharan Africa': words(
    'af_za am_et ff_sn ha_ng ig_ng kam_ke lg_ug ln_cd luo_ke nso_za ny_mw om_et sn_zw so_so sw_ke umb_ao wo_sn xh_za yo_ng zu_za',
  ),
  'South Asia': words('as_in bn_in gu_in hi_in kn_in ml_in mr_in ne_np or_in pa_in sd_in ta_in te_in ur_pk'),
  'South-East Asia': words('ceb_ph fil_ph id_id jv_id km_kh lo_la mi_nz ms_my my_mm th_th vi_vn'),
  'Chinese, Japanese, Korean': words('cmn_hans_cn ja_jp ko_kr yue_hant_hk'),
};

/** In the order that `lang_id` counts. */
export const FLEURS_LANGUAGES = Object.values(FLEURS_GROUPS).flat().sort();

/** By the name of the download. */
export const MLS_LANGUAGES = new Map(
  Object.entries({
    english: 'en',
    german: 'de',
    dutch: 'nl',
    french: 'fr',
    spanish: 'es',
    italian: 'it',
    portuguese: 'pt',
    polish: 'pl',
  }),
);

/** XTREME-S's fourteen. The corpus also transcribes `et` and `lt`. */
export const VOXPOPULI_LANGUAGES = words('en de fr es pl it ro hu cs nl fi hr sk sl');

export const MINDS14_LOCALES = words(
  'cs-CZ de-DE en-AU en-GB en-US es-ES fr-FR it-IT ko-KR nl-NL pl-PL pt-PT ru-RU zh-CN',
);

/** `fr` for `fr_fr`, `fr-CA` and `FR`. */
export const primaryCode = (language: string) => language.toLowerCase().split(/[-_]/)[0];

const GROUP_OF_CODE = new Map(
  Object.entries(FLEURS_GROUPS).flatMap(([group, codes]) => codes.map((code) => [primaryCode(code), group])),
).set('zh', 'Chinese, Japanese, Korean');

/** FLEURS's group of a language, whatever region its code names. */
export const fleursGroupOf = (language: string) => GROUP_OF_CODE.get(primaryCode(language));
