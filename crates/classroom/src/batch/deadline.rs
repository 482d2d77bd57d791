//! `--due` and `--late`: how late work is, and what that costs. Where that is not known, it costs nothing.

use super::time::{self, Due, Moment};
use grade_base::diagnostic::Diagnostic;
use grade_report::record::{DeadlineSettings, HandIn, Unknown};
use jiff::{SpanRelativeTo, tz::TimeZone};

/// The greatest difference between two time zones.
const MAX_ZONE_DIFFERENCE_SECONDS: i64 = 26 * 3600;
const DAY_SECONDS: u64 = 24 * 3600;

/// The deadline settings, parsed. With none of them, only a student's own extension makes work late.
#[derive(Default)]
pub(crate) struct Deadline {
    due: Option<Due>,
    rate: Option<Rate>,
    grace_seconds: u64,
    /// The largest share of a score that is deducted.
    cap: Option<f64>,
    /// The zone of the times that state none.
    zone: Option<TimeZone>,
}

/// A share of the score, deducted once or for each period that has begun.
#[derive(Clone, Copy)]
struct Rate {
    share: f64,
    period_seconds: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lateness {
    /// Late by `seconds`, where 0 is on time. `on_the_clock` is the difference in local time, which differs across a
    /// daylight saving change.
    By {
        seconds: u64,
        on_the_clock: u64,
    },
    /// Late by the LMS's mark, which does not say how much.
    Marked,
    Unknown(Unknown),
}

impl Lateness {
    fn seconds(seconds: u64) -> Self {
        Self::By { seconds, on_the_clock: seconds }
    }
}

impl Deadline {
    pub(crate) fn new(settings: &DeadlineSettings) -> Result<Self, Diagnostic> {
        fn read<T>(
            name: &str,
            text: &Option<String>,
            parse: fn(&str) -> Result<T, String>,
        ) -> Result<Option<T>, Diagnostic> {
            let parsed = text.as_deref().map(|text| parse(text.trim())).transpose();
            parsed.map_err(|reason| Diagnostic::new(format!("{name}: {reason}")))
        }
        Ok(Self {
            due: read("due", &settings.due, Due::parse)?,
            rate: read("late", &settings.late, rate)?,
            grace_seconds: read("grace", &settings.grace, seconds)?.unwrap_or(0),
            cap: read("late cap", &settings.late_cap, share)?,
            zone: read("timezone", &settings.timezone, time::zone)?,
        })
    }

    pub(crate) fn is_set(&self) -> bool {
        self.due.is_some() || self.rate.is_some()
    }

    /// How late the work is. A known submission time wins over the LMS's late mark, which follows the LMS's own
    /// deadline. `extension` is the one that the teacher gave.
    pub(crate) fn lateness(&self, hand_in: &HandIn, extension: Option<&Due>) -> Lateness {
        let lms_extension = hand_in.extended_to.as_deref().and_then(|text| Due::parse(text).ok());
        let lms_due = lms_extension.as_ref().or(self.due.as_ref());
        let submitted_at = Moment::of(hand_in);
        let by_time = submitted_at.zip(extension.or(lms_due)).map(|(time, due)| self.compare(time, due));
        if let Some(known @ Lateness::By { .. }) = by_time {
            return known;
        }
        match (hand_in.marked_late_seconds, extension) {
            (Some(0), _) => Lateness::seconds(0),
            (Some(seconds), None) => Lateness::seconds(seconds),
            (Some(seconds), Some(extension)) => match lms_due {
                Some(lms_due) => self.compare(lms_due.moment.plus_seconds(seconds), extension),
                None => Lateness::Unknown(Unknown::Deadline),
            },
            (None, None) if hand_in.late => Lateness::Marked,
            (None, _) if submitted_at.is_none() => Lateness::Unknown(Unknown::Time),
            (None, _) => by_time.unwrap_or(Lateness::Unknown(Unknown::Deadline)),
        }
    }

    /// The share of the score to deduct.
    pub(crate) fn penalty(&self, lateness: Lateness) -> Result<f64, Unknown> {
        let share = match (lateness, self.rate) {
            (Lateness::Unknown(unknown), _) => return Err(unknown),
            (_, None) => 0.0,
            (Lateness::Marked, Some(Rate { share, period_seconds: None })) if self.grace_seconds == 0 => share,
            (Lateness::Marked, Some(_)) => return Err(Unknown::Time),
            (Lateness::By { seconds, on_the_clock }, Some(rate)) => {
                // A day ends when the clock shows the deadline's time again, which may take 23 or 25 hours.
                let measured_for =
                    |length: u64| if length > 0 && length.is_multiple_of(DAY_SECONDS) { on_the_clock } else { seconds };
                let begun = |period: u64| measured_for(period).saturating_sub(self.grace_seconds).div_ceil(period);
                let is_past_grace = measured_for(self.grace_seconds) > self.grace_seconds;
                let periods = if is_past_grace { rate.period_seconds.map_or(1, begun).max(1) } else { 0 };
                rate.share * periods as f64
            }
        };
        Ok(share.min(self.cap.unwrap_or(1.0)))
    }

    fn compare(&self, time: Moment, due: &Due) -> Lateness {
        let placed = |moment: Moment, zone: Option<&TimeZone>| zone.map_or(moment, |zone| moment.or_in(zone));
        // An extension that states no zone is in that of the class's deadline.
        let class_zone = self.due.as_ref().and_then(|due| due.zone.as_ref());
        let calendar = due.zone.as_ref().or(self.zone.as_ref()).or(class_zone.filter(|_| time.offset.is_some()));
        let (time, due) = (placed(time, self.zone.as_ref()), placed(due.moment, calendar));
        let clock_change = calendar.and_then(|zone| Some(time.offset_in(zone)? - due.offset_in(zone)?));
        match time.seconds_since(due) {
            Some(seconds @ 1..) => Lateness::By {
                seconds: seconds.unsigned_abs(),
                on_the_clock: (seconds + clock_change.unwrap_or(0)).try_into().unwrap_or(0),
            },
            Some(_) => Lateness::seconds(0),
            None if time.clock_seconds_since(due) < -MAX_ZONE_DIFFERENCE_SECONDS => Lateness::seconds(0),
            None => Lateness::Unknown(Unknown::Zone),
        }
    }
}

/// Parses a penalty: `20%`, `10%/day` or `5%/12h`.
fn rate(text: &str) -> Result<Rate, String> {
    let unreadable = |_| format!("`{text}` is not a penalty; write it as 10%/day, 5%/hour, or 20% for any lateness");
    let Some((amount, period)) = text.split_once('/').or_else(|| text.split_once(" per ")) else {
        return Ok(Rate { share: share(text).map_err(unreadable)?, period_seconds: None });
    };
    let period = period.trim();
    let count = if period.starts_with(char::is_alphabetic) { "1" } else { "" };
    let period_seconds = seconds(&format!("{count}{period}")).map_err(unreadable)?;
    if period_seconds == 0 {
        return Err(unreadable(String::new()));
    }
    Ok(Rate { share: share(amount).map_err(unreadable)?, period_seconds: Some(period_seconds) })
}

fn share(text: &str) -> Result<f64, String> {
    let percent = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let share = percent.filter(|percent| (0.0..=100.0).contains(percent)).map(|percent| percent / 100.0);
    share.ok_or_else(|| format!("`{text}` is not a share of the score; write one from 0% to 100%"))
}

fn seconds(text: &str) -> Result<u64, String> {
    let span = text.parse::<jiff::Span>().ok();
    let duration = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
    let seconds = duration.and_then(|duration| duration.as_secs().try_into().ok());
    seconds.ok_or_else(|| format!("`{text}` is not a length of time; write one such as 15min, 2h or 1day"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The settings are due, late, grace, cap and zone.
    fn percent(settings: [&str; 5], hand_in: &HandIn, extension: Option<&str>) -> Result<f64, Unknown> {
        let [due, late, grace, late_cap, timezone] = settings.map(|text| (!text.is_empty()).then(|| text.to_owned()));
        let deadline = Deadline::new(&DeadlineSettings { due, late, grace, late_cap, timezone }).unwrap();
        let lateness = deadline.lateness(hand_in, extension.map(|text| Due::parse(text).unwrap()).as_ref());
        deadline.penalty(lateness).map(|share| (share * 100.0).round())
    }

    fn at(time: &str) -> HandIn {
        HandIn { submitted_at: Some(time.into()), ..HandIn::default() }
    }

    #[test]
    fn each_day_begun_after_the_grace_period_costs_up_to_the_cap() {
        for (time, expected) in [
            ("2026-03-01 23:59:59", 0.0),
            ("2026-03-02 00:14:59", 0.0),
            ("2026-03-02 00:15:00", 10.0),
            ("2026-03-03 00:14:59", 10.0),
            ("2026-03-03 00:15:00", 20.0),
            ("2026-04-01 00:00:00", 35.0),
        ] {
            assert_eq!(percent(["2026-03-01", "10%/day", "15min", "35%", ""], &at(time), None), Ok(expected), "{time}");
        }
        let late = at("2026-03-20 00:00:00");
        assert_eq!(percent(["2026-03-01", "10%/day", "", "", ""], &late, None), Ok(100.0));
        assert_eq!(percent(["2026-03-01", "25%", "", "", ""], &late, None), Ok(25.0));
        assert_eq!(percent(["2026-03-01", "1%/12h", "", "", ""], &late, Some("2026-03-18")), Ok(3.0));
    }

    #[test]
    fn an_unknown_time_or_zone_deducts_nothing() {
        let in_utc = HandIn { utc_offset_seconds: Some(0), ..at("2026-03-01 16:00:00") };
        let daily = |due, zone, hand_in| percent([due, "10%/day", "", "", zone], hand_in, None);
        assert_eq!(daily("2026-03-01", "", &in_utc), Err(Unknown::Zone));
        assert_eq!(daily("2026-03-09", "", &in_utc), Ok(0.0));
        assert_eq!(daily("2026-03-01", "+09:00", &in_utc), Ok(10.0));
        assert_eq!(daily("2026-03-01 23:59 -05:00", "", &in_utc), Ok(0.0));
        assert_eq!(daily("", "", &in_utc), Err(Unknown::Deadline));
        let (local, untimed) = (at("2026-03-05 00:00:00"), HandIn::default());
        assert_eq!(daily("2026-03-01 23:59 UTC", "", &local), Err(Unknown::Zone));
        assert_eq!(daily("2026-03-01", "", &untimed), Err(Unknown::Time));
    }

    #[test]
    fn days_are_those_of_the_deadlines_calendar() {
        let in_new_york = |hours: i32, time| HandIn { utc_offset_seconds: Some(hours * 3600), ..at(time) };
        for (due, late, grace, hand_in, expected) in [
            ("2026-10-31 20:00", "10%/day", "", in_new_york(-5, "2026-11-01 19:30:00"), 10.0),
            ("2026-10-31 20:00", "10%/day", "", in_new_york(-5, "2026-11-01 20:00:01"), 20.0),
            ("2026-10-31 20:00", "10%/day", "1day", in_new_york(-5, "2026-11-01 19:30:00"), 0.0),
            ("2026-10-31 20:00", "1%/hour", "", in_new_york(-5, "2026-11-01 19:30:00"), 25.0),
            ("2026-03-07 20:00", "10%/day", "", in_new_york(-4, "2026-03-08 20:30:00"), 20.0),
            ("2026-03-08 01:55", "10%/day", "15min", in_new_york(-4, "2026-03-08 03:05:00"), 0.0),
        ] {
            let zoned = format!("{due} America/New_York");
            assert_eq!(percent([&zoned, late, grace, "", ""], &hand_in, None), Ok(expected), "{due} {late}");
            assert_eq!(percent([due, late, grace, "", "America/New_York"], &hand_in, None), Ok(expected));
            assert_eq!(
                percent(["2026-01-01 America/New_York", late, grace, "", ""], &hand_in, Some(due)),
                Ok(expected)
            );
        }
    }

    #[test]
    fn a_mark_serves_as_far_as_it_tells() {
        let marked = HandIn { late: true, ..HandIn::default() };
        assert_eq!(percent(["", "20%", "", "", ""], &marked, None), Ok(20.0));
        assert_eq!(percent(["", "20%/day", "", "", ""], &marked, None), Err(Unknown::Time));
        assert_eq!(percent(["", "20%", "1h", "", ""], &marked, None), Err(Unknown::Time));
        assert_eq!(percent(["", "20%", "", "", ""], &marked, Some("2026-03-05")), Err(Unknown::Time));
        let two_days = HandIn { marked_late_seconds: Some(2 * 86_400), ..marked };
        assert_eq!(percent(["", "20%/day", "", "", ""], &two_days, None), Ok(40.0));
        assert_eq!(percent(["2026-03-01", "20%/day", "", "", ""], &two_days, Some("2026-03-02")), Ok(20.0));
        assert_eq!(percent(["", "20%/day", "", "", ""], &two_days, Some("2026-03-02")), Err(Unknown::Deadline));
    }

    #[test]
    fn a_penalty_is_a_share() {
        for text in ["10", "10/day", "110%", "-5%", "10%/0h", "10%/month", "10%/"] {
            assert!(rate(text).is_err(), "{text}");
        }
    }
}
