#![allow(unsafe_code)]

use std::{os::windows::io::AsRawHandle, ptr};

use widestring::{U16CStr, u16cstr};
use windows_sys::Win32::Security::{
    Authorization::ConvertSecurityDescriptorToStringSecurityDescriptorW, DACL_SECURITY_INFORMATION,
    GetKernelObjectSecurity,
};

use super::*;

fn scratch() -> (tempfile::TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path().join("deep").join("data"));
    home.create().unwrap();
    (folder, home)
}

/// The entries of the access list, in SDDL.
fn access_list(object: BorrowedHandle) -> Vec<String> {
    let (mut buffer, mut used, mut text) = ([0_u64; 128], 0, ptr::null_mut());
    let (descriptor, part) = (buffer.as_mut_ptr().cast(), DACL_SECURITY_INFORMATION);
    // SAFETY: the buffer has 1,024 bytes, and each call is checked before its result is used.
    let sddl = unsafe {
        assert_ne!(GetKernelObjectSecurity(object.as_raw_handle(), part, descriptor, 1024, &mut used), 0);
        assert_ne!(ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, part, &mut text, &mut used), 0);
        U16CStr::from_ptr_str(text).to_string_lossy()
    };
    sddl.split('(').skip(1).map(|entry| entry.trim_end_matches(')').to_owned()).collect()
}

#[tokio::test]
async fn the_pipe_admits_only_its_user_and_knows_who_calls() {
    let (_folder, home) = scratch();
    let acceptor = Acceptor::bind(&home).unwrap();
    // Each connection has an instance of the pipe to itself.
    for _ in 0..2 {
        let BlockingStream::NamedPipe(client) = connect_blocking(&home).unwrap();
        assert_eq!(access_list(client.as_handle()), [format!("A;;FA;;;{}", security::own_user().unwrap())]);
        assert_eq!(acceptor.accept().await.unwrap().1, Some(std::process::id()));
    }
}

#[tokio::test]
#[ignore = "Wine 8 ignores the flag that asks for a pipe's first instance"]
async fn a_name_that_is_taken_is_not_shared() {
    let (_folder, home) = scratch();
    let first = Acceptor::bind(&home).unwrap();
    assert!(Acceptor::named(first.name.clone(), security::for_a_private_pipe().unwrap(), &home).is_err());
}

/// On Windows itself only an elevated test can give a pipe to the administrators.
#[tokio::test]
async fn a_client_refuses_a_pipe_that_has_another_owner() {
    let (_folder, home) = scratch();
    let access = || SecurityDescriptor::deserialize(u16cstr!("O:BAD:(A;;FA;;;WD)")).unwrap();
    let name = || format!("sayso-test-{}", uuid::Uuid::new_v4());

    let _other = Acceptor::named(name(), access(), &home).unwrap();
    assert!(connect_blocking(&home).unwrap_err().to_string().contains("another user"));
    let _other = Acceptor::named(name(), access(), &home).unwrap();
    assert!(connect(&home).await.unwrap_err().to_string().contains("another user"));
}

#[tokio::test]
async fn a_core_that_stops_withdraws_its_own_name_and_no_other() {
    let (_folder, home) = scratch();
    let (earlier, later) = (Acceptor::bind(&home).unwrap(), Acceptor::bind(&home).unwrap());
    drop(earlier);
    connect_blocking(&home).unwrap();
    drop(later);
    assert!(!published_at(&home).exists());
}
