//! Who owns a pipe or a folder, and who may open it.
#![allow(unsafe_code)]

use std::{
    io,
    os::windows::io::{AsRawHandle, BorrowedHandle},
    path::Path,
    ptr,
};

use interprocess::os::windows::security_descriptor::{AsSecurityDescriptor, SecurityDescriptor};
use widestring::{U16CStr, U16CString};
use windows_sys::{
    Win32::{
        Foundation::{HANDLE, LocalFree},
        Security::{
            Authorization::ConvertSidToStringSidW, GetKernelObjectSecurity, GetSecurityDescriptorOwner,
            GetTokenInformation, OWNER_SECURITY_INFORMATION, PSID, SECURITY_ATTRIBUTES, TOKEN_USER, TokenUser,
        },
        Storage::FileSystem::CreateDirectoryW,
    },
    core::BOOL,
};

/// What `GetCurrentProcessToken`, which exists only in the C header, returns.
const OWN_TOKEN: HANDLE = -4_isize as HANDLE;

/// Aligned, and with room for a header and the longest SID.
type Buffer = [u64; 32];
const BUFFER_BYTES: u32 = size_of::<Buffer>() as u32;

/// The SID of the user that this process runs as, elevated or not.
pub fn own_user() -> io::Result<String> {
    let (mut buffer, mut used) = (Buffer::default(), 0);
    // SAFETY: the buffer has the stated size. On success it starts with a `TOKEN_USER`, which points into it.
    unsafe {
        checked(GetTokenInformation(OWN_TOKEN, TokenUser, buffer.as_mut_ptr().cast(), BUFFER_BYTES, &mut used))?;
        text_of((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid)
    }
}

pub fn owner_of(object: BorrowedHandle) -> io::Result<String> {
    let (mut buffer, mut used, mut owner, mut is_default) = (Buffer::default(), 0, ptr::null_mut(), 0);
    let (handle, descriptor) = (object.as_raw_handle(), buffer.as_mut_ptr().cast());
    // SAFETY: the handle is open and the buffer has the stated size. The owner is null or points into the buffer.
    unsafe {
        checked(GetKernelObjectSecurity(handle, OWNER_SECURITY_INFORMATION, descriptor, BUFFER_BYTES, &mut used))?;
        checked(GetSecurityDescriptorOwner(descriptor, &mut owner, &mut is_default))?;
        if owner.is_null() { Ok(String::new()) } else { text_of(owner) }
    }
}

/// Names the user as the owner: what an elevated process makes would belong to all administrators.
pub fn for_a_private_pipe() -> io::Result<SecurityDescriptor> {
    let user = own_user()?;
    parse(&format!("O:{user}D:P(A;;FA;;;{user})"))
}

/// Only the user and the system can open it, or what is put in it later. An existing folder stays as it is.
pub fn create_private(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    folder.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let descriptor = parse(&format!("D:P(A;OICI;FA;;;{})(A;OICI;FA;;;SY)", own_user()?))?;
    let attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor.as_sd().cast_mut(),
        bInheritHandle: 0,
    };
    let name = U16CString::from_os_str(folder).map_err(io::Error::other)?;
    // SAFETY: the name ends with a zero, and it and the descriptor outlive the call.
    let created = checked(unsafe { CreateDirectoryW(name.as_ptr(), &attributes) });
    if folder.is_dir() { Ok(()) } else { created }
}

fn parse(sddl: &str) -> io::Result<SecurityDescriptor> {
    SecurityDescriptor::deserialize(&U16CString::from_str_truncate(sddl))
}

/// # Safety
/// `sid` points to a SID.
unsafe fn text_of(sid: PSID) -> io::Result<String> {
    let mut wide = ptr::null_mut();
    // SAFETY: on success `wide` is a string that ends with a zero, and ours to free.
    unsafe {
        checked(ConvertSidToStringSidW(sid, &mut wide))?;
        let text = U16CStr::from_ptr_str(wide).to_string_lossy();
        LocalFree(wide.cast());
        Ok(text)
    }
}

fn checked(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
