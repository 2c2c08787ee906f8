//! `show` on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

use super::{assert_has, snake, with_maps};
use crate::support::TestDir;

const LEAVES_THE_SCREEN: &str = "\x1b[?1049l";
/// Only so that a broken player fails and does not hang.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    child: Child,
    keyboard: File,
    device: File,
    screen: Receiver<Vec<u8>>,
}

impl Terminal {
    fn running(dir: &TestDir, line: &str) -> Self {
        let keyboard = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        rustix::io::fcntl_setfd(&keyboard, rustix::io::FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
        let flags =
            rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let name = pty::ptsname(&keyboard, Vec::new()).unwrap();
        let device = File::from(rustix::fs::open(name, flags, rustix::fs::Mode::empty()).unwrap());
        let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&device, size).unwrap();
        let mut command = dir.command(line);
        command.env("TERM", "xterm").env("NO_COLOR", "1");
        command.stdin(device.try_clone().unwrap()).stdout(device.try_clone().unwrap());
        let (send, screen) = mpsc::channel();
        let mut output = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut chunk) {
                let _ = send.send(chunk[..length].to_vec());
            }
        });
        Self { child: command.spawn().unwrap(), keyboard, device, screen }
    }

    /// Everything that is printed until `wanted` has been.
    #[track_caller]
    fn wait_for(&self, wanted: &str) -> String {
        let mut printed = Vec::new();
        loop {
            let text = String::from_utf8_lossy(&printed).into_owned();
            if text.contains(wanted) {
                return text;
            }
            let Ok(more) = self.screen.recv_timeout(PATIENCE) else {
                panic!("no {wanted:?} in {text:?}");
            };
            printed.extend(more);
        }
    }

    #[track_caller]
    fn press(&mut self, keys: &str, wanted: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.wait_for(wanted);
    }

    fn takes_whole_lines(&self) -> bool {
        termios::tcgetattr(&self.device)
            .unwrap()
            .local_modes
            .contains(LocalModes::ICANON | LocalModes::ECHO)
    }

    #[track_caller]
    fn assert_restored(mut self, code: i32) {
        assert_eq!(self.child.wait().unwrap().code(), Some(code));
        assert!(self.takes_whole_lines());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn keys_step_and_jump_and_the_view_follows() {
    let dir = with_maps();
    dir.write("snake.in", snake());
    let mut terminal = Terminal::running(&dir, "show haunted snake.in --step");
    terminal.wait_for("rows 1-19, columns 1-40");
    assert!(!terminal.takes_whole_lines());
    terminal.press("\x1b[C", "second 1 of 19999: right, at row 1, column 2");
    terminal.press("10150\r", "rows 92-110, columns 81-120");
    terminal.press("s", "rows 99-117, columns 81-120");
    terminal.press("\x1b[F", "at row 199, column 100");
    terminal.press("o", "overview of 11×11 blocks");
    terminal.press("q", LEAVES_THE_SCREEN);
    terminal.assert_restored(0);
}

#[test]
fn playing_ends_by_itself() {
    let dir = with_maps();
    let terminal = Terminal::running(&dir, "show log maps/log.in --play --speed 100");
    assert_has(&terminal.wait_for(LEAVES_THE_SCREEN), &["move 0 of 9", "move 9 of 9"]);
    terminal.assert_restored(0);
}

#[test]
fn an_interrupt_restores_the_terminal() {
    let dir = with_maps();
    let [mut typed, signalled] =
        [(); 2].map(|()| Terminal::running(&dir, "show log maps/log.in --step"));
    typed.wait_for("move 0 of 9");
    typed.press("n", "move 2 of 9: turn");
    typed.press("\x03", LEAVES_THE_SCREEN);
    typed.assert_restored(130);
    signalled.wait_for("move 0 of 9");
    kill_process(Pid::from_child(&signalled.child), Signal::TERM).unwrap();
    signalled.wait_for(LEAVES_THE_SCREEN);
    signalled.assert_restored(130);
}

#[test]
fn a_map_wider_than_the_terminal_becomes_an_overview() {
    let dir = with_maps();
    dir.write("snake.in", snake());
    let printed = Terminal::running(&dir, "show haunted snake.in").wait_for("an overview of 5×5");
    assert!(printed.lines().all(|line| line.chars().count() <= 80), "{printed}");
    assert!(printed.starts_with('S') && printed.lines().count() < 50, "{printed}");
}
