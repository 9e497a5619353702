//! zstd frames. Its own library is in C, so WebAssembly has one in Rust.

pub use backend::{Compressor, decompress};

#[cfg(not(target_family = "wasm"))]
mod backend {
    pub use zstd::bulk::decompress;
    pub type Compressor = zstd::bulk::Compressor<'static>;
}

#[cfg(target_family = "wasm")]
mod backend {
    use std::io;

    /// The content of `frame`, if that has at most `capacity` bytes.
    pub fn decompress(frame: &[u8], capacity: usize) -> io::Result<Vec<u8>> {
        let mut content = Vec::with_capacity(capacity);
        // Nobody reads the cause, and its wording would be a fortieth of the JavaScript package.
        ruzstd::decoding::FrameDecoder::new()
            .decode_all_to_vec(frame, &mut content)
            .map_err(|_| io::ErrorKind::InvalidData)?;
        Ok(content)
    }

    pub struct Compressor;

    impl Compressor {
        pub fn new(_level: i32) -> io::Result<Compressor> {
            Ok(Compressor)
        }

        pub fn compress(&mut self, content: &[u8]) -> io::Result<Vec<u8>> {
            Ok(ruzstd::encoding::compress_to_vec(content, ruzstd::encoding::CompressionLevel::Fastest))
        }
    }
}
