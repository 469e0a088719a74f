//! Whose word is taken for a client's address.

use std::{
    net::{IpAddr, Ipv4Addr},
    str::FromStr,
};

use actix_web::HttpRequest;
use ipnet::IpNet;

#[derive(Clone)]
pub struct TrustedProxies(Vec<IpNet>);

impl TrustedProxies {
    /// The nearest address on the request's way that is not a trusted proxy's. Anything before it in
    /// `X-Forwarded-For` is the client's own claim.
    pub fn client_address(&self, request: &HttpRequest) -> IpAddr {
        let mut client = request
            .peer_addr()
            .map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip().to_canonical());
        let lines =
            request.headers().get_all("x-forwarded-for").map(|line| line.to_str().unwrap_or(""));
        let hops: Vec<_> = lines.flat_map(|line| line.split(',')).collect();
        for hop in hops.into_iter().rev() {
            match hop.trim().parse::<IpAddr>() {
                Ok(address) if self.0.iter().any(|range| range.contains(&client)) => {
                    client = address.to_canonical()
                }
                _ => break,
            }
        }
        client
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
