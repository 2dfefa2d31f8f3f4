//! The flags that choose rules and configuration, for every command that checks code.

use std::path::PathBuf;

use ghlint_workspace::{ConfigSource, Options, Preset, Selector, TargetChoice, parse_selector};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Rules and configuration")]
pub struct OptionFlags {
    /// The set of rules to start from
    #[arg(long, value_enum)]
    preset: Option<Preset>,
    /// The compiler that the code is written for
    #[arg(long, value_enum)]
    target: Option<TargetChoice>,
    /// Run only these rules and categories
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_selector)]
    select: Vec<Selector>,
    /// Turn off these rules and categories
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_selector)]
    ignore: Vec<Selector>,
    #[command(flatten)]
    config: ConfigFlags,
}

#[derive(Clone, clap::Args)]
pub struct ConfigFlags {
    /// Use this configuration in place of each project's ghlint.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Ignore configuration files
    #[arg(long, conflicts_with = "config")]
    isolated: bool,
}

impl From<ConfigFlags> for ConfigSource {
    fn from(ConfigFlags { config, isolated }: ConfigFlags) -> Self {
        if isolated { Self::Isolated } else { config.map(Self::File).unwrap_or_default() }
    }
}

impl From<OptionFlags> for Options {
    fn from(OptionFlags { preset, target, select, ignore, config }: OptionFlags) -> Self {
        Self { config: config.into(), preset, target, select, ignore, pinned_targets: None }
    }
}
