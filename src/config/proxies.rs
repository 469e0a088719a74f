//! Whose word is taken for a client's address.

use std::{net::IpAddr, str::FromStr};

use ipnet::IpNet;

#[derive(Clone)]
pub struct TrustedProxies(Vec<IpNet>);

impl TrustedProxies {
    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(&address))
    }
}

impl Default for TrustedProxies {
    fn default() -> Self {
        "127.0.0.0/8,::1".parse().expect("these are addresses")
    }
}

impl FromStr for TrustedProxies {
    type Err = std::net::AddrParseError;

    fn from_str(list: &str) -> Result<Self, Self::Err> {
        let range = |text: &str| text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        list.split(',').map(|text| range(text.trim())).collect::<Result<_, _>>().map(Self)
    }
}
