//! Tells the links that do something in the user's name from those that only show a page. The words are
//! model-labelled.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

/// A longer name or text is a title, such as "How to delete your account".
const MOST_WORDS: usize = 4;

/// The attributes by which frameworks make a link send a form, or ask first.
const ACTING_ATTRIBUTES: [&str; 7] = [
    "data-method",
    "data-turbo-method",
    "data-ajax-method",
    "data-confirm",
    "data-turbo-confirm",
    "hx-confirm",
    "hx-delete",
];

const LEAVING: &str = "(log|sign) ?(me )?(out|off)|end session|abmelden|ausloggen|uitloggen|afmelden|(se )?d[eé]connect?(er|ion)|d[eé]connexion|cerrar sesi[oó]n|salir|sair|esci|disconnetti|wyloguj|logga ut|выйти|выход";
const HARMING: &str = "delete|del|destroy|remove|trash|purge|erase|unsubscribe|unsub|opt ?out|cancel|revoke|deactivate|terminate|unlink|unfollow|unfriend|l(ö|oe)schen|entfernen|abbestellen|k(ü|ue)ndigen|verwijderen|supprimer|(se )?d[eé]sabonner|eliminar|borrar|excluir|elimina|удалить|отписаться";
/// These are common in titles too, so they count only as the first or the last word.
const CHANGING: &str = "subscribe|disable|enable|disconnect|leave|join|follow|like|unlike|vote|upvote|downvote|approve|reject|accept|decline|confirm|ban|block|reset|toggle|publish|unpublish|clear|empty|add to (cart|basket)|mark (all )?(as )?read";
/// These scripts put no spaces between words.
const UNSPACED: &str = "ログアウト|削除|退会|退出|注销|登出|删除|刪除|로그아웃|삭제";

static ACTING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(&format!(
        r"\b({LEAVING}|{HARMING})\b|^({CHANGING})\b|\b({CHANGING})$|{UNSPACED}"
    ))
    .ok()
});
static WORD: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\p{Lu}?[\p{L}--\p{Lu}]+|\p{Lu}+").ok());

/// Whether a short text, or a name such as `deleteItem.php`, speaks of an act.
pub(crate) fn names_act(text: &str) -> bool {
    let words = WORD
        .iter()
        .flat_map(|word| word.find_iter(text))
        .take(MOST_WORDS + 1);
    let words = Vec::from_iter(words.map(|word| word.as_str().to_lowercase()));
    words.len() <= MOST_WORDS
        && ACTING
            .iter()
            .any(|acting| acting.is_match(&words.join(" ")))
}

/// Whether a link with this attribute acts, or has a label that says so.
pub(crate) fn attribute_acts(name: &str, value: &str) -> bool {
    match name {
        "title" | "aria-label" => names_act(value),
        _ => ACTING_ATTRIBUTES.contains(&name) && !value.eq_ignore_ascii_case("get"),
    }
}

/// Whether a part of the path, the query or the route of `url` speaks of an act.
pub fn url_acts(url: &Url) -> bool {
    let (folders, file) = url.path().rsplit_once('/').unwrap_or_default();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let rest = [url.query(), url.fragment()].into_iter().flatten();
    let mut parts = [folders, stem]
        .into_iter()
        .chain(rest)
        .flat_map(|text| text.split(['/', '&', '=', ';']));
    parts.any(|part| names_act(&percent_decode_str(part).decode_utf8_lossy()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acts_are_known_by_whole_words_in_short_names() {
        for (target, expect) in [
            ("/users/sign_out", true),
            ("/wp-login.php?action=logout&_wpnonce=1", true),
            ("/Account/LogOff", true),
            ("/deleteItem.do?id=1", true),
            ("/list/7/unsubscribe/", true),
            ("/cart?add-to-cart=7", true),
            ("/#/logout", true),
            ("/blog/how-to-delete-your-account", false),
            ("/deleted-scenes/catalog-outlet?q=models", false),
        ] {
            assert_eq!(
                url_acts(&format!("http://a.test{target}").parse().unwrap()),
                expect,
                "{target}"
            );
        }
        for (text, expect) in [
            (" Sign out (Ada)", true),
            ("Konto löschen", true),
            ("ログアウト", true),
            ("Animals like us", false),
        ] {
            assert_eq!(names_act(text), expect, "{text}");
        }
    }
}
