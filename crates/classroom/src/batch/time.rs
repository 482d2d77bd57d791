//! Dates and times as teachers type them and as learning systems print them.

use super::words::{self, regex};
use grade_report::record::HandIn;
use jiff::{
    SignedDuration,
    civil::{Date, DateTime, Time},
    tz::{Offset, TimeZone},
};
use regex_lite::{Captures, Regex};
use std::{fmt, sync::LazyLock};

/// Each month in English, German, French, Spanish and Portuguese.
const MONTHS: [&str; 12] = [
    "jan january januar janvier enero janeiro",
    "feb february februar février febrero fevereiro",
    "mar march märz mars marzo março",
    "apr april avril abril",
    "may mai mayo maio",
    "jun june juni juin junio junho",
    "jul july juli juillet julio julho",
    "aug august août agosto",
    "sep sept september septembre septiembre setembro",
    "oct october oktober octobre octubre outubro",
    "nov november novembre noviembre novembro",
    "dec december dezember décembre diciembre dezembro",
];

static TIME_OF_DAY: LazyLock<Regex> = LazyLock::new(|| {
    let before = "(?<before>오전|오후|上午|下午|午前|午後)? ?";
    let digits = r"(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d+)?)?";
    let after = r" ?(?<after>[ap]\.? ?m\b\.?)?(?: uhr)? ?(?<zone>.*)$";
    regex(&format!("(?i){before}{digits}{after}"))
});
/// A day with a zone and no time. The offset in `2026-03-01 +09:00` would otherwise pass for the time.
static DAY_IN_ZONE: LazyLock<Regex> = LazyLock::new(|| {
    let offset = r"(?: -| ?\+| (?i:utc|gmt)[+-])\d{1,2}(?::?\d\d)?";
    let name = r" ?Z| (?i:utc|gmt)| [A-Z]{2,5}| ?\[?[A-Za-z_]+/[A-Za-z][A-Za-z0-9_/+-]*\]?";
    regex(&format!(r"^(?<day>[^:]*?\d[.일日]?),?(?<zone>{offset}|{name})$"))
});
static OFFSET: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?i:UTC|GMT)?(?<sign>[+-])(?<hours>\d{1,2}):?(?<minutes>\d\d)?(?:\[.*\])?$"));

/// A reading of some clock. It is a point in time only if the clock's zone is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub clock: DateTime,
    pub offset: Option<Offset>,
}

/// A deadline. It keeps its zone, in whose calendar the days after it are counted.
#[derive(Clone, Debug)]
pub(crate) struct Due {
    pub moment: Moment,
    pub zone: Option<TimeZone>,
}

impl Due {
    /// A day without a time lasts to its end, and so does the minute 23:59.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let last_second = Time::constant(23, 59, 59, 0);
        let (mut moment, zone) = parse(text, last_second)?;
        if moment.clock.time() == Time::constant(23, 59, 0, 0) {
            moment.clock = moment.clock.date().to_datetime(last_second);
        }
        Ok(Self { moment, zone })
    }
}

impl fmt::Display for Due {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.zone.as_ref().and_then(TimeZone::iana_name).filter(|name| name.contains('/')) {
            Some(place) => write!(out, "{} {place}", self.moment.clock_text()),
            None => self.moment.fmt(out),
        }
    }
}

fn parse(text: &str, default_time: Time) -> Result<(Moment, Option<TimeZone>), String> {
    let unreadable = |why: &str| format!("`{text}` {why}; write it as 2026-03-01 or 2026-03-01 23:59");
    let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (day, time, zone_name) = if let Some(parts) = DAY_IN_ZONE.captures(&spaced) {
        (&spaced[..parts["day"].len()], Some(default_time), parts["zone"].trim().to_owned())
    } else if let Some(parts) = TIME_OF_DAY.captures(&spaced) {
        (&spaced[..spaced.len() - parts[0].len()], time_of_day(&parts), parts["zone"].to_owned())
    } else {
        (&*spaced, Some(default_time), String::new())
    };
    let day = date(day).map_err(unreadable)?;
    let time = time.ok_or_else(|| unreadable("has a time that no clock shows"))?;
    let moment = Moment { clock: day.to_datetime(time), offset: None };
    let zone = (!zone_name.is_empty()).then(|| zone(&zone_name)).transpose()?;
    Ok((zone.as_ref().map_or(moment, |zone| moment.or_in(zone)), zone))
}

impl Moment {
    /// A day without a time means its start.
    pub fn parse(text: &str) -> Result<Self, String> {
        parse(text, Time::midnight()).map(|(moment, _)| moment)
    }

    /// When the work was handed in, if that is known.
    pub fn of(hand_in: &HandIn) -> Option<Self> {
        let offset = hand_in.utc_offset_seconds.and_then(|seconds| Offset::from_seconds(seconds).ok());
        Some(Self { clock: hand_in.submitted_at.as_deref()?.parse().ok()?, offset })
    }

    /// How far the clocks of `zone` are ahead of UTC at this moment, if it is a point in time.
    pub fn offset_in(self, zone: &TimeZone) -> Option<i64> {
        let instant = self.clock.to_zoned_datetime(TimeZone::fixed(self.offset?)).ok()?.timestamp();
        Some(zone.to_offset(instant).seconds().into())
    }

    /// Takes the clock to be in `zone`, unless it states its own.
    pub fn or_in(self, zone: &TimeZone) -> Self {
        let in_zone = || self.clock.to_zoned_datetime(zone.clone()).ok().map(|zoned| zoned.offset());
        Self { offset: self.offset.or_else(in_zone), ..self }
    }

    /// The difference is negative when `earlier` is later. Two times without a zone share one; where only one has a
    /// zone there is no answer.
    pub fn seconds_since(self, earlier: Self) -> Option<i64> {
        let zone_difference = match (self.offset, earlier.offset) {
            (Some(own), Some(other)) => own.seconds() - other.seconds(),
            (None, None) => 0,
            _ => return None,
        };
        Some(self.clock_seconds_since(earlier) - i64::from(zone_difference))
    }

    pub fn clock_seconds_since(self, earlier: Self) -> i64 {
        self.clock.duration_since(earlier.clock).as_secs()
    }

    pub fn plus_seconds(self, seconds: u64) -> Self {
        let later = self.clock.saturating_add(SignedDuration::from_secs(seconds.try_into().unwrap_or(i64::MAX)));
        Self { clock: later, ..self }
    }

    /// `2026-03-01 23:59:00`
    pub fn clock_text(self) -> String {
        self.clock.strftime("%Y-%m-%d %H:%M:%S").to_string()
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.clock_text())?;
        self.offset.map_or(Ok(()), |offset| write!(out, " {offset}"))
    }
}

/// Parses `Asia/Seoul`, `+09:00` or `UTC`. Abbreviations such as `CST` stand for several zones, and are refused.
pub(super) fn zone(name: &str) -> Result<TimeZone, String> {
    let unknown = || format!("`{name}` is not a known time zone; write one such as Asia/Seoul, +09:00 or UTC");
    if let Some(parts) = OFFSET.captures(name) {
        let number = |part: &str| parts.name(part).and_then(|digits| digits.as_str().parse::<i32>().ok()).unwrap_or(0);
        let seconds = number("hours") * 3600 + number("minutes") * 60;
        let signed = if &parts["sign"] == "-" { -seconds } else { seconds };
        return Offset::from_seconds(signed).map(TimeZone::fixed).map_err(|_| unknown());
    }
    match name.trim_matches(['[', ']']) {
        "Z" | "z" | "UTC" | "utc" | "GMT" | "gmt" => Ok(TimeZone::UTC),
        place if place.contains('/') => TimeZone::get(place).map_err(|_| unknown()),
        _ => Err(unknown()),
    }
}

fn time_of_day(parts: &Captures) -> Option<Time> {
    let number = |part: &str| parts.name(part).map_or(Some(0), |digits| digits.as_str().parse::<i8>().ok());
    let half_of_day = parts.name("before").or(parts.name("after")).map(|word| word.as_str());
    let hour = match (number("hour")?, half_of_day) {
        (hour, None) => hour,
        (hour @ 0..=12, Some(half)) if half.contains(['p', 'P', '후', '下', '後']) => hour % 12 + 12,
        (hour @ 0..=12, Some(_)) => hour % 12,
        _ => return None,
    };
    Time::new(hour, number("minute")?, number("second")?, 0).ok()
}

/// Parses a date. Words other than a month's name, such as a weekday, are ignored.
fn date(text: &str) -> Result<Date, &'static str> {
    const NO_DATE: &str = "is not a date";
    let words = words::split(text);
    let numbers = words.iter().filter(|word| word.is_number()).map(|word| word.folded.parse::<i16>());
    let numbers: Vec<i16> = numbers.collect::<Result<_, _>>().map_err(|_| NO_DATE)?;
    let month_of =
        |word: &words::Word| MONTHS.iter().position(|names| names.split(' ').any(|name| name == word.folded));
    let named_months: Vec<i16> = words.iter().filter_map(month_of).map(|index| index as i16 + 1).collect();
    let (year, month, day) = match (&numbers[..], &named_months[..]) {
        (&[year @ 1000..=9999, month, day], []) => (year, month, day),
        (&[year @ 1000..=9999, day] | &[day, year @ 1000..=9999], &[month]) => (year, month, day),
        (&[day @ 13..=31, month, year @ 1000..=9999] | &[month, day @ 13..=31, year @ 1000..=9999], []) => {
            (year, month, day)
        }
        (&[day, month, year @ 1000..=9999], []) if day == month => (year, month, day),
        (&[_, _, 1000..=9999], []) => return Err("does not tell the day from the month"),
        _ => return Err(NO_DATE),
    };
    let (Ok(month), Ok(day)) = (i8::try_from(month), i8::try_from(day)) else { return Err(NO_DATE) };
    Date::new(year, month, day).map_err(|_| "is a day that no calendar has")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_and_systems_write() {
        for text in [
            "2026-03-14 21:05",
            "2026-03-14T21:05:00.000",
            "2026. 3. 14. 오후 9:05",
            "14/03/2026 21:05",
            "3/14/2026 9:05 PM",
            "Saturday, 14 March 2026, 9:05\u{202f}PM",
            "Samstag, 14. März 2026, 21:05",
            "Mar 14, 2026 9:05 p.m.",
        ] {
            assert_eq!(Moment::parse(text).unwrap().to_string(), "2026-03-14 21:05:00", "{text}");
        }
        assert_eq!(Moment::parse("Mar 14, 2026 12:05 AM").unwrap().clock_text(), "2026-03-14 00:05:00");
        for text in ["2026-03-14", "2026-03-14 23:59"] {
            assert_eq!(Due::parse(text).unwrap().to_string(), "2026-03-14 23:59:59");
        }
    }

    #[test]
    fn zones_count_only_when_both_sides_have_one() {
        let moment = |text: &str| Moment::parse(text).unwrap();
        let utc = moment("2026-03-01 09:00:00.123456000 Z");
        assert_eq!(moment("2026-03-01T18:01+09:00").seconds_since(utc), Some(60));
        assert_eq!(moment("2026-03-01 05:30 -0330").seconds_since(utc), Some(0));
        assert_eq!(moment("2026-03-01 09:00").seconds_since(utc), None);
        for text in ["2026-03-01 05:30 -0330", "2026-03-01 09:00 UTC"] {
            assert_eq!(moment(&moment(text).to_string()), moment(text));
        }
    }

    #[test]
    fn a_day_keeps_its_zone() {
        for (text, zone) in [
            ("2026-05-12 UTC", "+00"),
            ("2026-05-12Z", "+00"),
            ("2026-05-12 +09:00", "+09"),
            ("2026-05-12+0900", "+09"),
            ("May 12, 2026 -05:00", "-05"),
            ("2026-05-12 GMT+2", "+02"),
            ("12 May 2026, America/New_York", "America/New_York"),
        ] {
            assert_eq!(Due::parse(text).unwrap().to_string(), format!("2026-05-12 23:59:59 {zone}"), "{text}");
        }
    }

    #[test]
    fn guesses_nothing() {
        for (text, why) in [
            ("03/04/2026", "does not tell the day from the month"),
            ("3/14/26", "is not a date"),
            ("2026-02-30", "no calendar"),
            ("2026-03-01 25:00", "no clock"),
            ("2026-03-01 9:00 CST", "`CST` is not a known time zone"),
            ("2026-03-01 CST", "`CST` is not a known time zone"),
            ("2026-03-01 5pm", "is not a date"),
            ("46082", "is not a date"),
        ] {
            assert!(Moment::parse(text).unwrap_err().contains(why), "{text}");
        }
    }
}
