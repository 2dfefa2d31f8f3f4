//! Rules on passwords.

pub(super) mod hardcoded_password;
pub(super) mod password_in_params;
pub(super) mod printed_password;
pub(super) mod unmasked_password;
