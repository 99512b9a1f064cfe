//! The system's allocator, with huge pages asked for under large blocks.
//!
//! Page faults are otherwise a quarter of the time on a large board. The allocator crates that do this need a C
//! compiler. It is the command's choice alone: the library leaves the allocator to its caller.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};

use rustix::mm::{Advice, madvise};

const HUGE_PAGE: usize = 2 << 20;

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

fn advised(block: *mut u8, size: usize) -> *mut u8 {
    const PAGE: usize = 4096;
    if size >= HUGE_PAGE && !block.is_null() {
        // Whole pages, so that the mapping is not split: the system could no longer grow it without a copy.
        let before = block.addr() % PAGE;
        // SAFETY: this advice changes neither the contents nor the validity of any memory. It may be refused.
        let _ = unsafe { madvise(block.wrapping_sub(before).cast(), before + size, Advice::LinuxHugepage) };
    }
    block
}

// SAFETY: every call goes to `System` as it came, and its block is returned as it is.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
