//! What each function of a spreadsheet does with the texts that it is given.

use super::area::{Area, Slice};
use super::facts::{Facts, Reference, Value};

/// These give a number or a truth value, which is the same for any text.
const INDIFFERENT: &str = "AGGREGATE AND AREAS AVERAGE AVERAGEA COLUMN COLUMNS CORREL COUNT COUNTA COUNTBLANK FALSE \
    IRR ISBLANK ISERR ISERROR ISFORMULA ISLOGICAL ISNA ISNONTEXT ISNUMBER ISREF ISTEXT LARGE MAX MAXA MEDIAN MIN MINA \
    MODE N NA NOT NOW NPV OR PERCENTILE PI PRODUCT QUARTILE RAND RANK RANK.AVG RANK.EQ ROW ROWS SMALL STDEV STDEV.P \
    STDEV.S STDEVP SUBTOTAL SUM SUMPRODUCT SUMSQ TODAY TRUE TYPE VAR XOR";
/// These give a number, and read their arguments as numbers.
const NUMERIC: &str = "ABS CEILING DATE DAY DAYS DAYS360 EDATE EOMONTH EXP FLOOR FV HOUR INT IPMT ISEVEN ISODD LN LOG \
    MINUTE MOD MONTH MROUND NETWORKDAYS NPER PMT POWER PPMT PV RANDBETWEEN RATE ROUND ROUNDDOWN ROUNDUP SIGN SQRT TIME \
    TRUNC WEEKDAY WEEKNUM WORKDAY YEAR YEARFRAC";
/// These give one of their arguments.
const CHOOSING: &str = "ANCHORARRAY CHOOSECOLS CHOOSEROWS DROP HSTACK IFERROR IFNA IFS SINGLE T TAKE TOCOL TOROW \
    TRANSPOSE VSTACK";
/// These make a text that has all the words of their arguments.
const JOINING: &str = "CLEAN CONCAT CONCATENATE LOWER PROPER REPT TEXTJOIN TRIM UPPER";

/// What a function is given.
#[derive(Clone, Default)]
pub(crate) struct Argument {
    pub value: Value,
    /// What it is as a criterion, if it is a literal such as `"<>Paid"`.
    pub criterion: Option<Value>,
    /// What it is known to start and to end with.
    pub ends: [String; 2],
}

impl From<Value> for Argument {
    fn from(value: Value) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}

/// The texts that a call may give. The `facts` learn what it depends on.
pub(crate) fn call(name: &str, arguments: Vec<Argument>, facts: &mut Facts) -> Value {
    let is_among = |names: &str| names.split(' ').any(|own| own == name);
    let value = |index: usize| {
        arguments
            .get(index)
            .map(|own| own.value.clone())
            .unwrap_or_default()
    };
    let any_from = |first: usize| {
        let mut any = Value::default();
        arguments
            .iter()
            .skip(first)
            .for_each(|own| any.add(own.value.clone()));
        any
    };
    let is_zero = |index: usize| {
        arguments
            .get(index)
            .is_some_and(|own| own.value.number == Some(0.0))
    };
    match name {
        "IF" | "CHOOSE" => return any_from(1),
        "INDEX" => return value(0),
        "FILTER" => return any_from(0),
        "COUNTIF" | "SUMIF" | "AVERAGEIF" => {
            match_criteria(arguments.get(..2).unwrap_or_default(), facts)
        }
        "COUNTIFS" => match_criteria(&arguments, facts),
        "SUMIFS" | "AVERAGEIFS" | "MAXIFS" | "MINIFS" => {
            match_criteria(arguments.get(1..).unwrap_or_default(), facts)
        }
        "MATCH" => look_up([value(0), value(1)], is_zero(2), facts),
        "XMATCH" => look_up([value(0), value(1)], arguments.len() <= 2, facts),
        "VLOOKUP" | "HLOOKUP" => {
            let line = if name == "VLOOKUP" {
                Slice::Column
            } else {
                Slice::Row
            };
            look_up([value(0), sliced(value(1), line(0))], is_zero(3), facts);
            let index = value(2)
                .number
                .map(|number| (number as u32).saturating_sub(1));
            return sliced(value(1), index.map_or(Slice::Whole, line));
        }
        "XLOOKUP" => {
            let is_exact = arguments.len() <= 4 || (arguments.len() == 5 && is_zero(4));
            look_up([value(0), value(1)], is_exact, facts);
            return any_from(2);
        }
        "LOOKUP" => {
            look_up([value(0), value(1)], false, facts);
            return any_from(1);
        }
        "SWITCH" | "UNIQUE" => {
            facts.compare([value(0), any_from(0)], false);
            return any_from(usize::from(name == "SWITCH"));
        }
        "OFFSET" => {
            let stays_in_columns =
                is_zero(2) && (arguments.len() < 5 || value(4).number == Some(1.0));
            let mut moved = value(0);
            for (_, slice) in &mut moved.origins {
                let is_narrow = stays_in_columns && *slice == Slice::Whole;
                *slice = if is_narrow {
                    Slice::WholeColumns
                } else {
                    Slice::WholeSheet
                };
            }
            return moved;
        }
        "INDIRECT" => {
            facts.depend_on_spelling(any_from(0));
            if arguments.len() == 1 && value(0).is_reference {
                return facts.add_address(value(0));
            }
            let ends = arguments.first().map(|own| own.ends.clone());
            return named_by(ends.unwrap_or_default());
        }
        "HYPERLINK" => {
            facts.depend_on_spelling(value(0));
            return any_from(0);
        }
        _ if is_among(INDIFFERENT) => {}
        _ if is_among(NUMERIC) => facts.read_as_number(any_from(0)),
        _ if is_among(CHOOSING) => return any_from(0),
        _ if is_among(JOINING) => {
            return Value {
                is_computed: true,
                ..any_from(0)
            };
        }
        _ => {
            facts.depend_on_spelling(any_from(0));
            return Value::computed();
        }
    }
    Value::default()
}

/// The cells that a text which starts and ends so may name.
fn named_by([start, end]: [String; 2]) -> Value {
    if let Some(area) = end
        .rsplit_once('!')
        .and_then(|own| Area::on_any_sheet(own.1))
    {
        return Value::of_areas(&[area]);
    }
    let is_word =
        |text: &str| !text.is_empty() && text.chars().all(|own| own.is_alphabetic() || own == '_');
    // One or two letters are a column's, unless the text also ends with a letter, as no cell's address does.
    if !(is_word(&start) && (start.len() > 2 || is_word(&end))) {
        return Value::of_any_cell();
    }
    let mut named = Value::of_areas(Area::on_any_sheet("AAA:XFD").as_slice());
    named.add(Value::of(Reference::Starting(start.to_lowercase())));
    named
}

/// Takes ranges and their criteria in turn.
fn match_criteria(arguments: &[Argument], facts: &mut Facts) {
    for [range, criterion] in arguments.as_chunks().0 {
        let wanted = criterion.criterion.as_ref().unwrap_or(&criterion.value);
        facts.compare([wanted.clone(), range.value.clone()], true);
    }
}

/// A search that is not exact needs the texts in their order.
fn look_up(sides: [Value; 2], is_exact: bool, facts: &mut Facts) {
    if is_exact {
        facts.compare(sides, true);
    } else {
        facts.order(sides);
    }
}

fn sliced(mut value: Value, slice: Slice) -> Value {
    if value.is_reference {
        value.origins.iter_mut().for_each(|own| own.1 = slice);
    }
    value
}
