//! Native code, compiled from the IR with Cranelift.

mod operations;
mod translate;

use std::sync::LazyLock;

use cranelift_codegen::{
    Context,
    control::ControlPlane,
    isa::OwnedTargetIsa,
    settings::{self, Configurable},
};
use memmap2::{Mmap, MmapMut};

use super::Machine;
use crate::{ir::Function, model::Value, state::Layout};

/// This processor, if code can be made for it. Elsewhere new code would need its cache flushed, or another byte order.
static TARGET: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    if !cfg!(any(target_arch = "x86_64", all(target_arch = "aarch64", target_os = "linux", target_endian = "little"))) {
        return None;
    }
    let mut flags = settings::builder();
    let verifies = cfg!(debug_assertions).to_string();
    let wanted = [
        ("opt_level", "speed"),
        ("enable_verifier", &verifies),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    wanted.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
});

/// The machine, the position's words, the working memory, its length, and the entry. It gives a signal.
type Entrance = unsafe extern "C" fn(*mut Machine, *mut Value, *mut Value, usize, u32) -> u32;

pub struct Native {
    code: Mmap,
    /// What the code takes for granted of a machine: its layout, and the least words that each memory has.
    layout: Layout,
    least_words: usize,
    least_work: usize,
}

impl Native {
    /// Compiles for machines that are laid out as this one is. If that cannot be done, the interpreter serves.
    pub fn compile(function: &Function, machine: &Machine) -> Option<Self> {
        let target = TARGET.as_ref()?;
        let (layout, least_work) = (*machine.state.layout(), machine.arguments_end);
        let card_count = if layout.grows { 0 } else { machine.state.card_count() };
        let bounds = translate::Bounds { layout, card_count, work: least_work };
        let mut context = Context::for_function(translate::translate(function, bounds, &**target));
        let compiled = context.compile(&**target, &mut ControlPlane::default()).ok()?;
        // Helpers are called by their addresses, so nothing is left to link.
        let bytes = Some(compiled.code_buffer()).filter(|_| compiled.buffer.relocs().is_empty())?;
        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(bytes);
        Some(Self { code: code.make_exec().ok()?, layout, least_words: bounds.words(), least_work })
    }

    #[inline(always)]
    pub fn run(&self, machine: &mut Machine, entry: u32) -> u32 {
        debug_assert_eq!(*machine.state.layout(), self.layout);
        assert!(machine.state.words().len() >= self.least_words && machine.work.len() >= self.least_work);
        let (words, work, room) =
            (machine.state.words_for_code().as_mut_ptr(), machine.work.as_mut_ptr(), machine.work.len());
        // SAFETY: `code` holds a function of this signature, and the tables that it reads live as long, in the
        // `Function` beside it. Each address that it uses is either fixed and within the lengths just checked, or made
        // from an index that it first bounds: by a table's size, by the number of zones or of cards, which it cannot
        // write, or by `room`. After a helper that may move either memory, it asks where that is now.
        #[allow(unsafe_code)]
        unsafe {
            std::mem::transmute::<*const u8, Entrance>(self.code.as_ptr())(machine, words, work, room, entry)
        }
    }
}

extern "C" fn words_of(machine: &mut Machine) -> *mut Value {
    machine.state.words_for_code().as_mut_ptr()
}

extern "C" fn work_of(machine: &mut Machine) -> *mut Value {
    machine.work.as_mut_ptr()
}

extern "C" fn room_of(machine: &mut Machine) -> usize {
    machine.work.len()
}
