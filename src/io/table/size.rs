//! Measures the memory that some rows use once decoded, which decides where chunks and windows end.
//!
//! Arrow's own measure includes every shared buffer in full, once per use. That can be many times too high, and
//! small windows would repeat each other's searches.

use arrow_array::cast::AsArray;
use arrow_array::{AnyDictionaryArray, Array, GenericListArray, OffsetSizeTrait, RecordBatch, make_array};
use arrow_schema::DataType;

const VIEW_BYTES: usize = size_of::<u128>();

pub fn measure_batch(batch: &RecordBatch) -> usize {
    batch.columns().iter().map(|column| measure_array(column)).sum()
}

fn measure_array(column: &dyn Array) -> usize {
    let row_count = column.len();
    match column.data_type() {
        DataType::Utf8View => VIEW_BYTES * row_count + column.as_string_view().total_buffer_bytes_used(),
        DataType::BinaryView => VIEW_BYTES * row_count + column.as_binary_view().total_buffer_bytes_used(),
        DataType::Dictionary(..) => {
            let dictionary = column.as_any_dictionary();
            measure_array(dictionary.keys()) + measure_decoded_values(dictionary)
        }
        DataType::RunEndEncoded(..) => {
            let values = make_array(column.to_data().child_data()[1].clone());
            row_count * measure_array(&values) / values.len().max(1)
        }
        DataType::Struct(_) => column.as_struct().columns().iter().map(|field| measure_array(field)).sum(),
        DataType::List(_) => measure_lists(column.as_list::<i32>()),
        DataType::LargeList(_) => measure_lists(column.as_list::<i64>()),
        DataType::FixedSizeList(..) => measure_array(column.as_fixed_size_list().values()),
        _ => column.to_data().get_slice_memory_size().unwrap_or(column.get_buffer_memory_size()),
    }
}

/// Most outputs repeat a dictionary's value for each row that has it.
fn measure_decoded_values(dictionary: &dyn AnyDictionaryArray) -> usize {
    let values = dictionary.values();
    if values.is_empty() || values.data_type().is_primitive() {
        return dictionary.len() * values.data_type().primitive_width().unwrap_or(0);
    }
    let keys = dictionary.normalized_keys().into_iter();
    match (values.as_string_opt::<i32>(), values.as_string_opt::<i64>(), values.as_string_view_opt()) {
        (Some(strings), ..) => keys.map(|key| strings.value(key).len()).sum(),
        (_, Some(strings), _) => keys.map(|key| strings.value(key).len()).sum(),
        (.., Some(strings)) => keys.map(|key| strings.value(key).len()).sum(),
        _ => dictionary.len() * measure_array(values) / values.len(),
    }
}

fn measure_lists<O: OffsetSizeTrait>(lists: &GenericListArray<O>) -> usize {
    let offsets = lists.value_offsets();
    let (first, end) = (offsets[0].as_usize(), offsets[lists.len()].as_usize());
    size_of_val(offsets) + measure_array(&lists.values().slice(first, end - first))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::{ArrayRef, StringArray, StructArray};
    use arrow_schema::Field;

    use super::*;

    #[test]
    fn a_slice_counts_only_its_own_rows() {
        let text: ArrayRef = Arc::new(StringArray::from_iter_values((0..10_000).map(|row| format!("{row:0100}"))));
        let views = arrow_cast::cast(&text, &DataType::Utf8View).unwrap();
        let item = Arc::new(Field::new_list_field(DataType::Utf8View, true));
        let types = [
            DataType::Utf8,
            DataType::Utf8View,
            DataType::BinaryView,
            DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into()),
            DataType::List(item.clone()),
            DataType::LargeList(item.clone()),
            DataType::FixedSizeList(item.clone(), 1),
        ];
        let columns = types.iter().map(|data_type| arrow_cast::cast(&views, data_type).unwrap());
        for column in columns.chain([Arc::new(StructArray::from(vec![(item, views.clone())])) as ArrayRef]) {
            let bytes = measure_array(&column.slice(5_000, 10));
            assert!((1_000..1_500).contains(&bytes), "{bytes} bytes of {}", column.data_type());
        }
    }
}
