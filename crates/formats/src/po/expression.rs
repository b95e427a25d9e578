//! The part of C that a plural rule is written in.

/// The longest real rule has about 400 bytes. This also bounds the depth of the recursion.
const LONGEST: usize = 600;
/// From the loosest to the tightest. Within each, the longer sign comes first.
const OPERATORS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub(super) fn evaluate(expression: &str, n: i64) -> Option<i64> {
    let is_shallow =
        expression.len() <= LONGEST && expression.matches(['(', '!', '?']).count() <= 100;
    let mut reader = Reader {
        rest: expression.trim(),
        n,
    };
    is_shallow
        .then(|| reader.condition())?
        .filter(|_| reader.rest.is_empty())
}

struct Reader<'a> {
    rest: &'a str,
    n: i64,
}

impl Reader<'_> {
    fn skip(&mut self, sign: &str) -> bool {
        self.rest
            .strip_prefix(sign)
            .map(|rest| self.rest = rest.trim_start())
            .is_some()
    }

    fn condition(&mut self) -> Option<i64> {
        let test = self.operation(0)?;
        if !self.skip("?") {
            return Some(test);
        }
        let yes = self.condition()?;
        let no = self.skip(":").then(|| self.condition())??;
        Some(if test != 0 { yes } else { no })
    }

    fn operation(&mut self, level: usize) -> Option<i64> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut left = self.operation(level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| self.skip(operator)) {
            let right = self.operation(level + 1)?;
            left = match operator {
                "||" => i64::from(left != 0 || right != 0),
                "&&" => i64::from(left != 0 && right != 0),
                "==" => i64::from(left == right),
                "!=" => i64::from(left != right),
                "<=" => i64::from(left <= right),
                ">=" => i64::from(left >= right),
                "<" => i64::from(left < right),
                ">" => i64::from(left > right),
                "+" => left.checked_add(right)?,
                "-" => left.checked_sub(right)?,
                "*" => left.checked_mul(right)?,
                "/" => left.checked_div(right)?,
                _ => left.checked_rem(right)?,
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<i64> {
        if self.skip("n") {
            Some(self.n)
        } else if self.skip("!") {
            Some(i64::from(self.operand()? == 0))
        } else if self.skip("(") {
            self.condition().filter(|_| self.skip(")"))
        } else {
            let digits = &self.rest[..self.rest.bytes().take_while(u8::is_ascii_digit).count()];
            self.skip(digits);
            digits.parse().ok()
        }
    }
}
