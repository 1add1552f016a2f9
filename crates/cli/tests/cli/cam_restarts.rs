#![cfg(unix)]

use crate::{cam_harness::*, harness::*};

#[test]
fn an_answer_that_a_restart_cuts_off_has_failed_and_the_person_is_told_once() {
    let mut cam = Cam::connected();
    // Neither pane shows its prompt yet, so both answers wait for it.
    cam.agent("allowed", "Thinking");
    cam.agent("denied", "Thinking");
    let cards = [cam.card(&command("denied", "make-thing")), cam.card(&command("allowed", "git status"))];
    cam.reply(&cards[0], "n");
    for _ in 0..2 {
        cam.kill();
        cam.start();
        for card in &cards {
            assert!(cam.failure(card).contains("could not be delivered"));
        }
        until("both notices", || (cam.notices().matches("Your answer did not arrive").count() == 2).then_some(()));
    }
}
