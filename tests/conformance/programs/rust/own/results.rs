enum Mode {
    Fast,
    Slow,
}

fn half(n: i32) -> Result<i32, String> {
    if n % 2 != 0 {
        return Err(format!("{n} is odd"));
    }
    Ok(n / 2)
}

fn quarter(n: i32) -> Result<i32, String> {
    half(half(n)?)
}

fn run() {
    out(quarter(8).unwrap()); // trace: 2
    out(quarter(6).unwrap_or(-1)); // trace: -1
    match quarter(0) {
        Ok(n) if n > 0 => out("positive"),
        Ok(n) => out(n), // trace: 0
        Err(_) => out("error"),
    }
    let Some(found) = half(6).ok() else { return };
    out(found); // trace: 3
    if let (0, n) | (n, 0) = (5, 0) {
        out(n); // trace: 5
    }
    out(match Mode::Slow { Mode::Fast => "fast", Mode::Slow => "slow" }); // trace: slow
    out(loop { break 8 }); // trace: 8
    out('done: { if found > 1 { break 'done 1; } 2 }); // trace: 1
    if matches!(found, 1 | 3) {
        out(format!("{{{}}}", format!("{0}{0}", found))); // trace: {33}
    }
}
