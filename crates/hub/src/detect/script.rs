//! What a text's script says of its language.

/// Common characters in their two forms, which tell the Chinese scripts apart.
const SIMPLIFIED: &str = "这个们来为国说时会对发学过还没么样经现开关点长问实体爱气话见东车书门电语请谢欢吗从与无动业间两机华区号湾\
    设数选项显标错误输档录码页网应将进边统题结给认读写删载启类态变换万买卖钱员场头总产务处让该视图线组记传称张风饭马鱼鸟乐听觉帮";
const TRADITIONAL: &str = "這個們來為國說時會對發學過還沒麼樣經現開關點長問實體愛氣話見東車書門電語請謝歡嗎從與無動業間兩機華區號灣\
    設數選項顯標錯誤輸檔錄碼頁網應將進邊統題結給認讀寫刪載啟類態變換萬買賣錢員場頭總產務處讓該視圖線組記傳稱張風飯馬魚鳥樂聽覺幫";

fn is_latin(letter: char) -> bool {
    matches!(letter, ..'\u{370}' | '\u{1E00}'..='\u{1EFF}')
}

/// Latin names and terms turn up in every script, so they are left out where other letters have as many bytes.
pub fn without_latin_terms(text: &str) -> String {
    let letters = || text.chars().filter(|character| character.is_alphabetic());
    let others: usize = letters()
        .filter(|&letter| !is_latin(letter))
        .map(char::len_utf8)
        .sum();
    if others < letters().filter(|&letter| is_latin(letter)).count() {
        return text.to_owned();
    }
    text.replace(is_latin, " ")
}

/// The codes that a text in Chinese characters may have, the likelier first.
pub fn chinese_codes(text: &str) -> &'static str {
    let count = |forms: &str| {
        text.chars()
            .filter(|&character| forms.contains(character))
            .count()
    };
    match count(SIMPLIFIED).cmp(&count(TRADITIONAL)) {
        std::cmp::Ordering::Greater => "zh-Hans",
        std::cmp::Ordering::Less => "zh-Hant",
        std::cmp::Ordering::Equal => "zh-Hans zh-Hant",
    }
}
