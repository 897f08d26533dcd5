-- Two labelled threads, each with a user event around a collection.
import Control.Concurrent
import Control.Monad
import Debug.Trace
import GHC.Conc
import System.Mem

main :: IO ()
main = do
  done <- newEmptyMVar
  forM_ [0, 1] $ \n -> forkOn n $ do
    me <- myThreadId
    labelThread me ("worker " ++ show n)
    traceEventIO ("START " ++ show n ++ " request")
    performGC
    traceEventIO ("STOP " ++ show n ++ " request")
    putMVar done ()
  replicateM_ 2 (takeMVar done)
