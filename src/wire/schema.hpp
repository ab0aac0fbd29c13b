#pragma once

// The fields of onnx.proto that we read or write. A key is a field's number and wire type, as the file has them.

#include <cstddef>
#include <cstdint>

#include "trueshape/element_type.hpp"

namespace trueshape::wire {

using Key = std::uint32_t;

constexpr Key varint_key(std::uint32_t number) { return number << 3; }
constexpr Key fixed64_key(std::uint32_t number) { return number << 3 | 1; }
constexpr Key bytes_key(std::uint32_t number) { return number << 3 | 2; }
constexpr Key fixed32_key(std::uint32_t number) { return number << 3 | 5; }

// The key under which the numbers of a repeated field come as one run.
constexpr Key packed(Key key) { return bytes_key(key >> 3); }

// Protobuf's limits: the size of a message, and how deep messages nest in it.
constexpr std::size_t kMaxMessageSize = INT32_MAX;
constexpr int kMaxMessageDepth = 100;

// A body is a graph in an attribute in a node.
constexpr int kMessagesPerBody = 3;
constexpr int kMaxBodyDepth = (kMaxMessageDepth - 2) / kMessagesPerBody;

constexpr ElementType element_type_numbered(std::uint64_t number) {
  return number <= UINT8_MAX ? static_cast<ElementType>(number) : ElementType::Unknown;
}

namespace model_proto {
constexpr Key kIrVersion = varint_key(1);
constexpr Key kProducerName = bytes_key(2);
constexpr Key kGraph = bytes_key(7);
constexpr Key kOpsetImport = bytes_key(8);
constexpr Key kTrainingInfo = bytes_key(20);
constexpr Key kFunction = bytes_key(25);
}  // namespace model_proto

namespace opset_proto {
constexpr Key kDomain = bytes_key(1);
constexpr Key kVersion = varint_key(2);
}  // namespace opset_proto

namespace training_proto {
constexpr Key kInitialization = bytes_key(1);
constexpr Key kAlgorithm = bytes_key(2);
}  // namespace training_proto

namespace graph_proto {
constexpr Key kNode = bytes_key(1);
constexpr Key kName = bytes_key(2);
constexpr Key kInitializer = bytes_key(5);
constexpr Key kInput = bytes_key(11);
constexpr Key kOutput = bytes_key(12);
constexpr Key kValueInfo = bytes_key(13);
constexpr Key kSparseInitializer = bytes_key(15);
}  // namespace graph_proto

namespace function_proto {
constexpr Key kName = bytes_key(1);
constexpr Key kInput = bytes_key(4);
constexpr Key kOutput = bytes_key(5);
constexpr Key kNode = bytes_key(7);
constexpr Key kOpsetImport = bytes_key(9);
constexpr Key kDomain = bytes_key(10);
constexpr Key kDefault = bytes_key(11);
constexpr Key kValueInfo = bytes_key(12);
constexpr Key kOverload = bytes_key(13);
}  // namespace function_proto

namespace node_proto {
constexpr Key kInput = bytes_key(1);
constexpr Key kOutput = bytes_key(2);
constexpr Key kName = bytes_key(3);
constexpr Key kOpType = bytes_key(4);
constexpr Key kAttribute = bytes_key(5);
constexpr Key kDocString = bytes_key(6);
constexpr Key kDomain = bytes_key(7);
constexpr Key kOverload = bytes_key(8);
constexpr Key kMetadata = bytes_key(9);
}  // namespace node_proto

namespace attribute_proto {
constexpr Key kName = bytes_key(1);
constexpr Key kFloat = fixed32_key(2);
constexpr Key kInt = varint_key(3);
constexpr Key kString = bytes_key(4);
constexpr Key kTensor = bytes_key(5);
constexpr Key kGraph = bytes_key(6);
constexpr Key kFloats = fixed32_key(7);
constexpr Key kInts = varint_key(8);
constexpr Key kStrings = bytes_key(9);
constexpr Key kTensors = bytes_key(10);
constexpr Key kGraphs = bytes_key(11);
constexpr Key kType = bytes_key(14);
constexpr Key kTypes = bytes_key(15);
constexpr Key kKind = varint_key(20);
constexpr Key kReference = bytes_key(21);
constexpr Key kSparseTensor = bytes_key(22);
constexpr Key kSparseTensors = bytes_key(23);
}  // namespace attribute_proto

namespace value_info_proto {
constexpr Key kName = bytes_key(1);
constexpr Key kType = bytes_key(2);
}  // namespace value_info_proto

namespace tensor_proto {
constexpr Key kDims = varint_key(1);
constexpr Key kDataType = varint_key(2);
constexpr Key kFloatData = fixed32_key(4);
constexpr Key kInt32Data = varint_key(5);
constexpr Key kStringData = bytes_key(6);
constexpr Key kInt64Data = varint_key(7);
constexpr Key kName = bytes_key(8);
constexpr Key kRawData = bytes_key(9);
constexpr Key kDoubleData = fixed64_key(10);
constexpr Key kUInt64Data = varint_key(11);
constexpr Key kExternalData = bytes_key(13);
constexpr Key kDataLocation = varint_key(14);
constexpr std::uint64_t kLocatedExternally = 1;
}  // namespace tensor_proto

namespace sparse_proto {
constexpr Key kValues = bytes_key(1);
constexpr Key kIndices = bytes_key(2);
constexpr Key kDims = varint_key(3);
}  // namespace sparse_proto

// StringStringEntryProto.
namespace entry_proto {
constexpr Key kKey = bytes_key(1);
constexpr Key kValue = bytes_key(2);
}  // namespace entry_proto

namespace type_proto {
constexpr Key kTensor = bytes_key(1);
constexpr Key kSequence = bytes_key(4);
constexpr Key kMap = bytes_key(5);
constexpr Key kDenotation = bytes_key(6);
constexpr Key kOpaque = bytes_key(7);
constexpr Key kSparseTensor = bytes_key(8);
constexpr Key kOptional = bytes_key(9);
// In the messages above.
constexpr Key kElement = varint_key(1);  // of a tensor, or of a map's keys
constexpr Key kShape = bytes_key(2);
constexpr Key kItem = bytes_key(1);  // of a sequence or an optional
constexpr Key kMapItem = bytes_key(2);
}  // namespace type_proto

namespace shape_proto {
constexpr Key kDim = bytes_key(1);
// In a dim.
constexpr Key kValue = varint_key(1);
constexpr Key kParam = bytes_key(2);
constexpr Key kDenotation = bytes_key(3);
}  // namespace shape_proto

}  // namespace trueshape::wire
