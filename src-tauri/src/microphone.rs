//! The system's default microphone.

use std::sync::{Arc, Mutex};

use cpal::{
    Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use sayso_model::{Error, Result, lock, speech::Audio};
use sayso_voice::{Microphone, Recording};

pub struct SystemMicrophone;

#[derive(Default)]
struct Tape {
    samples: Vec<f32>,
    fault: Option<cpal::Error>,
}

struct Capture {
    stream: Stream,
    config: StreamConfig,
    tape: Arc<Mutex<Tape>>,
}

impl Microphone for SystemMicrophone {
    fn open(&self) -> Result<Box<dyn Recording>> {
        let opening = || {
            let device = cpal::default_host().default_input_device().ok_or(ErrorKind::DeviceNotAvailable)?;
            let offered = device.default_input_config()?;
            let (config, tape) = (offered.config(), Arc::default());
            let stream = match offered.sample_format() {
                SampleFormat::I16 => record::<i16>(&device, config, &tape),
                SampleFormat::I32 => record::<i32>(&device, config, &tape),
                SampleFormat::U8 => record::<u8>(&device, config, &tape),
                _ => record::<f32>(&device, config, &tape),
            }?;
            stream.play()?;
            Ok(Capture { stream, config, tape })
        };
        Ok(Box::new(opening().map_err(explain)?))
    }
}

impl Recording for Capture {
    fn finish(self: Box<Self>) -> Result<Audio> {
        drop(self.stream);
        let Tape { samples, fault } = std::mem::take(&mut *lock(&self.tape));
        fault
            .map(explain)
            .map_or(Ok(Audio::from_channels(&samples, self.config.channels, self.config.sample_rate)), Err)
    }
}

fn record<Sample: SizedSample>(
    device: &Device,
    config: StreamConfig,
    tape: &Arc<Mutex<Tape>>,
) -> Result<Stream, cpal::Error>
where
    f32: FromSample<Sample>,
{
    let (written, spoiled) = (tape.clone(), tape.clone());
    device.build_input_stream(
        config,
        move |samples: &[Sample], _| {
            lock(&written).samples.extend(samples.iter().map(|sample| sample.to_sample::<f32>()))
        },
        // Even a gap spoils it, since a "don't" may have fallen into it.
        move |error| {
            if error.kind() != ErrorKind::RealtimeDenied {
                lock(&spoiled).fault.get_or_insert(error);
            }
        },
        None,
    )
}

fn explain(error: cpal::Error) -> Error {
    Error::unavailable(match error.kind() {
        ErrorKind::DeviceNotAvailable | ErrorKind::HostUnavailable => {
            "There is no microphone. Connect one, or choose one in the system's sound settings".to_owned()
        }
        ErrorKind::PermissionDenied => {
            "Sayso may not use the microphone. Allow it in the system's privacy settings".to_owned()
        }
        ErrorKind::DeviceBusy => "Another program has the microphone".to_owned(),
        ErrorKind::Xrun | ErrorKind::DeviceChanged => "A part of the recording was lost. Say it again".to_owned(),
        _ => format!("The microphone cannot be used: {error}"),
    })
}
